"""Try a schema on a real grammar engine. Only `--probe` and `--grammar` come here; the profiles need no engine."""
