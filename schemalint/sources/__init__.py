"""Readers that find schemas in a tree: JSON and YAML documents, Python and Zod."""
