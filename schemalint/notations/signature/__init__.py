"""A function tool, whose parameters are its schema."""
