"""Prompts in Python source."""
