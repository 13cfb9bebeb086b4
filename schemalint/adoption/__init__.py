"""The job behind `init`: a config, a baseline, and the snippets that make schemalint a gate."""
