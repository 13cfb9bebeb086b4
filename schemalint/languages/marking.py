"""The `schemalint: output` comment, which is written alike in every language."""

import re

MARKER = r"schemalint:\s*(?P<negation>not-)?output(?![\w-])"
MARKER_KEYS = ("target", "via")
_SETTING = re.compile(rf"\b({'|'.join(MARKER_KEYS)})=([\w.-]+)")


def marker_settings(comment: str) -> dict[str, str]:
    """The `target=` and `via=` that a marker gives."""
    return dict(_SETTING.findall(comment))
