"""What the solver knows about each format: its outline as a pattern, samples, and the formats that include it."""

from msgspec import Struct


class FormatShape(Struct, frozen=True):
    """Every text of the format matches `pattern`. With `is_exact`, no other text does."""

    pattern: str
    samples: tuple[str, ...]
    within: tuple[str, ...] = ()
    is_exact: bool = False


_DATE = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_TIME = r"([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)"
_OCTET = r"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_SCHEME = r"^[A-Za-z][A-Za-z0-9+.-]*:"
_POINTER = r"(/([^~/]|~[01])*)*"
_TIMES = ("12:30:00Z", "12:30:00.5+02:00")
_URIS = ("https://example.com/", "urn:example:a", "http://example.com/a?b=c#d")
_IRIS = (*_URIS, "https://example.com/é")


def _uuid(version: str, sample: str, *within: str) -> FormatShape:
    pattern = f"^h{{8}}-h{{4}}-{version}h{{3}}-h{{4}}-h{{12}}$".replace("h", "[0-9a-fA-F]")
    return FormatShape(pattern, (f"123e4567-e89b-{sample}2d3-a456-426614174000",), within, is_exact=True)


# The beginning and end of a text that stays valid however long its middle is.
_FRAMES = {
    **dict.fromkeys(("email", "idn-email"), ("user@", ".com")),
    **dict.fromkeys(("hostname", "idn-hostname"), ("", ".com")),
    **dict.fromkeys(("uri", "uri-reference", "iri", "iri-reference"), ("https://example.com/", "")),
}


def samples(name: str, least: int) -> list[str]:
    """Texts of a format, among them one of at least the given length if the format stretches."""
    if name not in _FRAMES:
        return list(SHAPES[name].samples)
    start, end = _FRAMES[name]
    middle = max(least - len(start) - len(end) - 1, 0)
    return [*SHAPES[name].samples, f"{start}{('example.' * (middle // 8 + 1))[:middle]}a{end}"]


SHAPES = {
    "date": FormatShape(f"^{_DATE}$", ("2024-01-31", "1999-12-01")),
    "date-time": FormatShape(f"^{_DATE}[Tt]{_TIME}$", tuple(f"2024-01-31T{time}" for time in _TIMES)),
    "time": FormatShape(f"^{_TIME}$", _TIMES),
    "duration": FormatShape(r"^P[0-9TYMWDHS]{2,}$", ("P1D", "PT1H30M")),
    "email": FormatShape(r"^[^]+@[^]+$", ("user@example.com", "First.Last+tag@example.org"), ("idn-email",)),
    "idn-email": FormatShape(r"^[^]+@[^]+$", ("user@example.com", "é@example.com")),
    "hostname": FormatShape(r"^[A-Za-z0-9][A-Za-z0-9.-]*$", ("example.com", "localhost"), ("idn-hostname",)),
    "idn-hostname": FormatShape(r"[^]", ("example.com", "é.example")),
    "ipv4": FormatShape(rf"^({_OCTET}\.){{3}}{_OCTET}$", ("192.0.2.1",), is_exact=True),
    "ipv6": FormatShape(r"^[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*$", ("2001:db8::1", "::ffff:192.0.2.1")),
    "uri": FormatShape(f"{_SCHEME}[!-~]*$", _URIS, ("uri-reference", "iri", "iri-reference")),
    "uri-reference": FormatShape(r"^[!-~]*$", (*_URIS, "/a"), ("iri-reference",)),
    "iri": FormatShape(_SCHEME, _IRIS, ("iri-reference",)),
    "iri-reference": FormatShape("", (*_IRIS, "/a")),
    "uri-template": FormatShape("", ("https://example.com/{id}",)),
    "json-pointer": FormatShape(f"^{_POINTER}$", ("/a",), is_exact=True),
    "relative-json-pointer": FormatShape(r"^\d", ("0/a",)),
    "regex": FormatShape("", ("^a+$",)),
    "uuid": _uuid("h", "4"),
    **{f"uuid{version}": _uuid(version, version, "uuid") for version in "1345678"},
}
