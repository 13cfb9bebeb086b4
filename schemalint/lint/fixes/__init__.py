"""`check --fix`: try each repair, keep those that work, and write the files. See `run.fix`."""
