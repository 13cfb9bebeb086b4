"""The built-in rules: one file for each, in a folder for each family."""
