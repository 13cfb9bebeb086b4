"""Follow a model's output through TypeScript and JavaScript."""
