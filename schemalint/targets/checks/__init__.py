"""The tests that a profile can name: conditions on a keyword, faults of structure, and measures of size."""
