"""What a file's path alone says about it."""

import re

_TEST_PATH = re.compile(
    r"(^|/)(tests?|__tests__|__mocks__|__snapshots__|cassettes|testdata|e2e|(unit|integration)[_-]tests)/"
    r"|(^|/)(test[_-](utils?|helpers?|fixtures|support)|__fixtures__)/"
    r"|(^|/)(test_[^/]*|[^/]*_test|conftest)\.py$"
    r"|\.(test|spec)\.[cm]?[jt]sx?$"
)


def is_test_path(path: str) -> bool:
    """Schemas in tests are not the product's outputs."""
    return _TEST_PATH.search(path) is not None
