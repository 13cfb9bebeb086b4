"""Rewrite a schema until several targets all accept it."""
