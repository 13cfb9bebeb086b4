"""Rules about what the model has written by the time that it decides."""
