"""JSON Schema written out as a literal in code."""
