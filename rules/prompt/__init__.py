"""Rules about what the prompt tells the model, beside what the schema allows."""
