"""Cases that need no labels: inputs, schemas and prompts changed so that a field has no answer."""
