"""Pydantic models, dataclasses and TypedDicts, read into the JSON Schema that Pydantic would write."""
