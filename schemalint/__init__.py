"""Lint, diff and verify the schemas that language models decode against."""
