"""Results of analysis, each kept for as long as everything that it read stays the same."""

from schemalint.store.archive import Archive, Reads
from schemalint.store.store import Store

__all__ = ["Archive", "Reads", "Store"]
