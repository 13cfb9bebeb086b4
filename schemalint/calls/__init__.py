"""Model calls: where a project asks a model for an output or offers it a tool, and by which routes."""
