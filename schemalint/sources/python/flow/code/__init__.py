"""A project's Python as a graph: what an expression can be, and who calls a function. It knows nothing of models."""
