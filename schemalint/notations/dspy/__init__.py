"""DSPy signatures, whose output fields are the schema."""
