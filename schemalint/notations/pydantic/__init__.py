"""Turn a class, function or expression into the JSON Schema that Pydantic would write for it."""
