"""Follow a model's output through Python code."""

from schemalint.usage.python.seeds import trace_class, trace_document

__all__ = ["trace_class", "trace_document"]
