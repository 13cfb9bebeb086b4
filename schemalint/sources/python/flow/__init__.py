"""Trace the classes and literals in a project's Python to the model calls that they are sent to."""

from schemalint.sources.python.flow.model import Output
from schemalint.sources.python.flow.tracing import Flow

__all__ = ["Flow", "Output"]
