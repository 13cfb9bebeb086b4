"""The exact value of an expression that is made of constants alone."""
