"""Rules about tokens that are paid for and bring nothing."""
