"""Zod's builders and methods, and the JSON Schema that they stand for."""
