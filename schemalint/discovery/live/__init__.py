"""Schemas that come from running code: objects that the library is handed, and `--import`."""
