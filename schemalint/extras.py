"""Say how to install an optional dependency that is missing."""

from collections.abc import Iterable
from importlib.util import find_spec

from schemalint.errors import SchemalintError


def require_extra(extra: str, packages: Iterable[str], purpose: str) -> None:
    if missing := [package for package in packages if find_spec(package) is None]:
        raise SchemalintError(
            f"{purpose} needs the `{extra}` extra (missing: {', '.join(missing)}). Install it with "
            f"`pip install '/path/to/schemalint[{extra}]'` or `pip install 'llm-schemalint[{extra}] @ git+URL'`"
        )
