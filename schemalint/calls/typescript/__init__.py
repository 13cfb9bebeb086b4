"""Which schemas reach a model, by which route, and what they are called."""
