"""Recorded versions of schemas, and their cases."""
