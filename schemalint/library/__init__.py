"""The functions that `import schemalint` gives."""
