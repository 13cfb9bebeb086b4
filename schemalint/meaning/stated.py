"""Find the closed set of values that a description spells out."""

import re

from schemalint.meaning.prose import is_denied
from schemalint.schema.pointer import Json

_MAX_TEXT = 600
_LONGEST_HEADING = 80
_QUOTED = r"""(?:"[^"\n]{1,30}"|'[^'\n]{1,30}'|`[^`\n]{1,30}`)"""
_ITEM = re.compile(rf"{_QUOTED}|-?\w+(?:-\w+)*")
_SEPARATOR = re.compile(r"[,/|]| or ")
_GLOSS = r"(?: \([^()]{1,60}\))?"
_SERIES = re.compile(
    rf"(?<![\w/-])(?:{_ITEM.pattern}){_GLOSS}(?:(?:,? or |, | ?[/|] ?)(?:{_ITEM.pattern}){_GLOSS})+"
    r"(?=\s*(?:[.);]|$|\b(?:only|depending|based)\b))"
)
_CUE = re.compile(
    r"\b(?:one of(?: the following| these)?(?: values| options)?|either|(?:must|should|can) only be"
    r"|(?:allowed|valid|possible|accepted) (?:values|options)(?: are)?|options|choices|choose from|answer)[:\s\[({]*$",
    re.I,
)
# Before a pair of plain words this often says what a value is like: a path "can be absolute or relative".
_WEAK_CUE = re.compile(r"\b(?:must|should|can) be[:\s\[({]*$", re.I)
_INTRODUCED = re.compile(r"(?:^|[:(\[]|\s-)\s*$")
_OF_SOMETHING_ELSE = re.compile(r"\b(?:variables|placeholders|prefixes|keys|fields|columns)\b[^.]*$", re.I)
# "A statement that is either true or false" says what the text is like.
_A_RELATIVE_CLAUSE = re.compile(r"\b(?:statement|sentence|question|claim|text)s? (?:that|which) (?:\w+ )+$", re.I)
# The number in "of Answer 1, or 'None'" is part of a name.
_NUMBERED = re.compile(r"[a-z] [A-Z][a-z]+ $")
_CONDITION = re.compile(r"\b(?:when|if|unless|for) \S+ (?:is|are|=+) ?$", re.I)
# Inside the brackets that explain one quoted value, other values are those of something else.
_IN_A_GLOSS = re.compile(rf"{_QUOTED} \([^()]*$")
# "The verdict (pass/fail) with a remark" is more than its label.
_WITH_MORE = re.compile(r"\),? (?:with|and|plus|followed by) ")
_A_COUNT = re.compile(r"(?:the )?(?:number|count) of\b", re.I)
_COLOUR = re.compile(r"\b(?:rgb|hsl)a?\($", re.I)
_LEFT_OPEN = re.compile(
    r"\be\.?g\b|\bsuch as\b|\bexamples?\b|\binstance\b|\betc\b|\blike\b|\bincluding\b|\.\.\.|…|\bformat|yy"
    r"|\b(?:ex|ej|es|z\. ?B|p\. ?ex)[.:]|\be[xj]empl|例|如"
    r"|\b(?:common|usually|typically|comma-separated)\b|\bmime\b|\bapplication/|\b(?:good|bad):",
    re.I,
)
_OTHERWISE = re.compile(r"""(?<![\w.])(\d|'\w+'|"\w+") if\b[^.]*?(?<![\w.])(\d|'\w+'|"\w+") (?:otherwise|if not)\b""")
_PHRASE = r"(?!or )[A-Z][\w&/-]*(?: (?!or )[\w&/-]+){0,3}"
_SERIES_OF_PHRASES = rf"({_PHRASE}(?:, {_PHRASE}){{2,}}(?:,? or {_PHRASE})?)(?:\.|$)"
_PHRASES = re.compile(rf"\b[Oo]ne of:? {_SERIES_OF_PHRASES}")
_HEADED_PHRASES = re.compile(rf"[\w -]{{1,{_LONGEST_HEADING}}}: {_SERIES_OF_PHRASES}")
_EXAMPLES = re.compile(r"(?:\((?:e\.g\.?|such as),? |(?:, e\.g\.,? |例如[:：]? ?))([^().。]{3,120})(?:\)|[.。]?$)")
_BINARY = re.compile(r"\(?\b0 ?(?:/|or) ?1\b(?![.\d]\d)")


def stated_values(description: str, *, is_label: bool) -> list[Json]:
    """As in "one of low, medium or high". A bare series counts only for a field that is named as a label."""
    if not _SEPARATOR.search(description):
        return []
    text = " ".join(description[:_MAX_TEXT].split())
    if is_left_open(text):
        return []
    if phrases := _PHRASES.search(text) or (is_label and _HEADED_PHRASES.match(text)):
        return list(re.split(r",? or |, ", phrases[1]))
    if not _A_COUNT.match(text) and (pair := _OTHERWISE.search(text)):
        return [_value(pair[1]), _value(pair[2])]
    for series in _SERIES.finditer(text):
        items = [item for item in _ITEM.findall(re.sub(r" \([^()]*\)", "", series[0])) if item != "or"]
        lead = text[: series.start()]
        if _COLOUR.search(lead) or _IN_A_GLOSS.search(lead) or _is_one_phrase(series[0], items):
            continue
        if _WITH_MORE.match(text, series.end()):
            return []
        if items[0].isdigit() and _NUMBERED.search(lead):
            continue
        if _A_RELATIVE_CLAUSE.search(lead) or _has_another_series(text, series.end(), items):
            return []
        is_exact = all(item[0] in "\"'`" or item.lstrip("-").isdigit() for item in items)
        if (
            _CUE.search(lead)
            or (_WEAK_CUE.search(lead) and (is_label or is_exact or len(items) > 2))
            or (_INTRODUCED.search(lead) and (is_label or (is_exact and _is_a_heading(lead))))
            or (is_exact and " or " in series[0] and not _is_an_aside(lead))
        ):
            return list(map(_value, items))
    return [0, 1] if is_label and _BINARY.search(text) else []


def examples_in(description: str) -> list[str]:
    """The words in "(e.g. low, medium, high)"."""
    found = _EXAMPLES.search(description[:_MAX_TEXT])
    items = [item.strip("\"'` ") for item in re.split(r",? or |[,/，、]", found[1])] if found else []
    return items if all(re.fullmatch(r"\w+", item) for item in items) else []


def _is_a_heading(lead: str) -> bool:
    return len(lead) <= _LONGEST_HEADING and not _OF_SOMETHING_ELSE.search(lead)


def _is_an_aside(lead: str) -> bool:
    """A condition, a denial or a later sentence names values that are not all that the field can be."""
    return bool(_CONDITION.search(lead)) or is_denied(lead, len(lead)) or ". " in lead


def _has_another_series(text: str, start: int, items: list[str]) -> bool:
    """The first of two lists of quoted values is only a part of the set."""
    later = (set(re.findall(_QUOTED, one[0])) for one in _SERIES.finditer(text, start))
    return any(len(quoted) > 1 and quoted.isdisjoint(items) for quoted in later)


def _is_one_phrase(series: str, items: list[str]) -> bool:
    """In a script with no spaces, a slash joins two words of a phrase."""
    return len(items) == 2 and "/" in series and not series.isascii()


def is_left_open(description: str) -> bool:
    """Whether the values that it names are only examples."""
    return bool(_LEFT_OPEN.search(description))


def _value(item: str) -> Json:
    return int(item) if re.fullmatch(r"-?[0-9]{1,9}", item) else item.strip("\"'`")
