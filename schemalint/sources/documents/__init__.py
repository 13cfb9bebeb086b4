"""JSON Schema in JSON and YAML files."""

from schemalint.sources.documents.source import DocumentSource

__all__ = ["DocumentSource"]
