"""TypeScript and JavaScript as a language: files, scopes, imports and constant values. Nothing here runs code."""
