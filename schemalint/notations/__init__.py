"""The ways of writing a schema, each read into JSON Schema and edited in place."""
