"""What is particular to local grammar engines. Only `--probe` and `--grammar` need one installed."""
