"""Rules about the suppressions themselves. The engine reports them."""
