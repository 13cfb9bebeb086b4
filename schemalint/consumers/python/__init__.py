"""Follow a model's output through Python code."""

from schemalint.consumers.python.loading import trace_document
from schemalint.consumers.python.seeds import trace_class

__all__ = ["trace_class", "trace_document"]
