"""What every notation in Python shares: a reading, and its gaps."""
