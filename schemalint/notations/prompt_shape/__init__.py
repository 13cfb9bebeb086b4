"""A shape that only an example in a prompt gives."""
