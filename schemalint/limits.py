"""Bounds on input, set well above what real schemas need. `docs/limits.md` states them."""

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_NESTING = 200
# Enough for a walk of the deepest document that takes several calls for each level.
RECURSION_LIMIT = 4_000
# Values in one document once YAML aliases and references to other files are expanded.
MAX_VALUES = 2_000_000
MAX_REFERENCED_FILES = 1_000
