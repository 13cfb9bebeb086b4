"""What the editors of JSON, YAML and Python share: operations on values, and the layout of their entries."""
