"""Measure what a schema does to a model: decode cases against each version, score them, and compare."""
