"""What every source yields and every command works on: an ordered JSON Schema that knows where it came from."""

from schemalint.schema.location import Location, SourceMap
from schemalint.schema.model import Part, Schema, Send, Unknown
from schemalint.schema.outline import Field, Node, Outline

__all__ = ["Field", "Location", "Node", "Outline", "Part", "Schema", "Send", "SourceMap", "Unknown"]
