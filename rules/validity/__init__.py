"""Rules about schemas and examples that are simply wrong."""
