"""The package of rules that the docs describe, made from that page alone."""

from tests.test_docs import blocks

PAGE = "docs/adding-a-rule.md"
RULE, TESTS = blocks(PAGE, "python")
NEGATED = {"type": "object", "properties": {"not_valid": {"type": "boolean"}}}


def write_package(folder):
    (folder / "acme_rules").mkdir(parents=True)
    (folder / "acme_rules/negated_flag.py").write_text(RULE)
    (folder / "test_rules.py").write_text(TESTS)
    (folder / "pyproject.toml").write_text(blocks(PAGE, "toml")[0])
    return folder
