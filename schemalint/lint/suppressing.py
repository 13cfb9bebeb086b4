"""Write the comment or the config entry that suppresses a finding."""

from schemalint.config.loading import PYPROJECT
from schemalint.config.tables import parse_toml
from schemalint.languages.comments import ignore_comments
from schemalint.lint.finding import Finding
from schemalint.tree.base import PYTHON_SUFFIXES, YAML_SUFFIXES
from schemalint.wording import as_json


def with_comment(text: str, finding: Finding, reason: str) -> str | None:
    """None where it would be no comment: in plain JSON, or inside a string."""
    path, number = finding.location.path, finding.location.line
    if path.lower().endswith(".json"):
        return None
    lines = text.split("\n")
    indent = lines[number - 1].removesuffix(lines[number - 1].lstrip())
    mark = "#" if path.lower().endswith(PYTHON_SUFFIXES + YAML_SUFFIXES) else "//"
    lines.insert(number - 1, f"{indent}{mark} schemalint: ignore[{finding.rule}] {reason}")
    commented = "\n".join(lines)
    is_read = any(one.location.line == number and one.subject == number + 1 for one in ignore_comments(commented, path))
    return commented if is_read else None


def with_entry(config: str, path: str, finding: Finding, reason: str) -> str:
    """Raises `SchemalintError` where the config lists its suppressions in a way that cannot be added to."""
    is_nested = path.endswith(PYPROJECT) or "tool" in parse_toml(config, path)
    entry = {"rule": finding.rule, "schema": finding.schema, "pointer": finding.pointer, "reason": reason}
    lines = [
        "[[tool.schemalint.suppress]]" if is_nested else "[[suppress]]",
        *(f"{key} = {as_json(value)}" for key, value in entry.items() if value),
    ]
    extended = (config.rstrip("\n") + "\n\n" if config.strip() else "") + "\n".join(lines) + "\n"
    parse_toml(extended, path)
    return extended
