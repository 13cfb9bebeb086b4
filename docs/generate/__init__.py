"""The pages that are generated from the code. `make docs` writes them, and a test fails when one is stale."""

from pathlib import Path

from docs.generate import matrix, rules

DOCS = Path(__file__).parent.parent
PAGES = {DOCS / "rules.md": rules.page, DOCS / "support-matrix.md": matrix.page}
