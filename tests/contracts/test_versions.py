import pytest

from schemalint.contracts.versions import Version, VersionRange
from schemalint.errors import SchemalintError

VERSIONS = ["1.0.0", "1.2.0", "1.2.5", "1.10.0", "2.0.0"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*", VERSIONS),
        ("1", VERSIONS[:4]),
        ("1.x", VERSIONS[:4]),
        ("==1.2", ["1.2.0", "1.2.5"]),
        ("v1.2.0", ["1.2.0"]),
        (">1", ["2.0.0"]),
        ("<=1.2", VERSIONS[:3]),
        (">= 1.2, <2", VERSIONS[1:4]),
        (">=1.2 !=1.10", ["1.2.0", "1.2.5", "2.0.0"]),
        ("^1.2.5", ["1.2.5", "1.10.0"]),
        ("~1.2.1", ["1.2.5"]),
    ],
)
def test_ranges(text, expected):
    assert [version for version in VERSIONS if Version.parse(version) in VersionRange.parse(text)] == expected


@pytest.mark.parametrize("text", ["", "two", ">=", "1.2.3.4", "1 || 2", "9" * 5000])
def test_a_bad_range_is_an_error(text):
    with pytest.raises(SchemalintError, match="not a version range"):
        VersionRange.parse(text)


@pytest.mark.parametrize("text", ["1", "1.0", "01.0.0", "1.0.0-rc1", "cases"])
def test_what_is_not_a_version(text):
    assert Version.parse(text) is None
