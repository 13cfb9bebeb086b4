"""What code and documents mean, whatever they say about models: syntax, names, values and edits."""
