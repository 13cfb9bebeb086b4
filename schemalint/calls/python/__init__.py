"""Find the model calls in Python, and trace what each sends back to the classes and literals that it comes from."""
