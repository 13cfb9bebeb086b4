"""Recording versions, holding them to their rules, and reading their history."""
