"""A dict from each field's name to words that start with its type, as in `{"score": "float (0 to 1)"}`."""
