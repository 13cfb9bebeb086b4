"""What a provider, an engine or an SDK does with a schema. The profiles beside the rules hold the facts."""
