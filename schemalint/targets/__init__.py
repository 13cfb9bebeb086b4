"""What each provider and grammar engine does with a schema, and what the SDKs do to it on the way."""
