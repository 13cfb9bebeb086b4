"""TypeBox, whose builders make plain JSON Schema objects."""
