"""A language's model calls, joined with the schemas that they send."""
