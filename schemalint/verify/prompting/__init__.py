"""Which prompt each version is decoded with, and the messages that it makes of a case."""
