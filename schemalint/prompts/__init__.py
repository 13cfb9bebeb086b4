"""What a model call says to the model, as text with holes."""
