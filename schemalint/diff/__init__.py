"""Whom a change to a schema breaks: named changes, their proof, and the releases that accept them."""
