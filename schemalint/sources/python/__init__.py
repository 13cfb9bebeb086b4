"""Schemas in Python source, read without running it."""

from schemalint.sources.python.source import PythonSource

__all__ = ["PythonSource"]
