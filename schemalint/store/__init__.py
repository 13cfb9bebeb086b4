"""Results of analysis, each kept for as long as everything that it read stays the same."""

from schemalint.store.store import Archive, Store

__all__ = ["Archive", "Store"]
