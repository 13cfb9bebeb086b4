"""Whether a break hurts anyone: what is left behind, what loads old outputs, and who is outside."""
