"""Which code reads which field of a model's output."""
