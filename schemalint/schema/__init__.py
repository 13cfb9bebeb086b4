"""What every source yields and every command works on: an ordered JSON Schema that knows where it came from."""

from schemalint.schema.location import Location, SourceMap
from schemalint.schema.model import Part, Schema
from schemalint.schema.outline import Field, Node, Outline
from schemalint.schema.route import Route, Send
from schemalint.schema.unknown import Unknown

__all__ = ["Field", "Location", "Node", "Outline", "Part", "Route", "Schema", "Send", "SourceMap", "Unknown"]
