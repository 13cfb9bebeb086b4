"""Follow a model's output through Python code."""
