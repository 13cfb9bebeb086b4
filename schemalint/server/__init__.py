"""The language server: findings, fixes and hovers for the buffers of an editor."""
