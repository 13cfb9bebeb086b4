"""Trace the classes and literals in a project's Python to the model calls that they are sent to."""

from schemalint.calls.python.model import Output
from schemalint.calls.python.tracing import Flow

__all__ = ["Flow", "Output"]
