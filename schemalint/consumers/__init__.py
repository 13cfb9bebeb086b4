"""Which code reads a model's output, and where it leaves."""
