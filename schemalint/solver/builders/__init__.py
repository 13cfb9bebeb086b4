"""For each kind of value, how to build the simplest one that meets the facts."""
