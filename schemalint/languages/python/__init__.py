"""Python as a language: what a name means, what an expression can be, and who calls a function. Nothing is run."""
