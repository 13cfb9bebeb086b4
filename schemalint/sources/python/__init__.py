"""Schemas in Python source, read without running it."""
