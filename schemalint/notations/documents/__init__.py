"""JSON Schema in JSON and YAML files."""
