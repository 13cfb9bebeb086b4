"""What each model call sends on the two sides of a change, and through which routes."""
