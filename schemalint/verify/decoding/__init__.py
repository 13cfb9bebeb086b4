"""From requests to completions: on a local model or a server, through a cache."""
