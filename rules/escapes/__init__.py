"""Rules about outputs that leave the model no way to say that there is no answer."""
