"""What a sentence of a prompt tells a model to do with one field, which it names."""

import re
from functools import lru_cache
from string import Template

from schemalint.meaning.prose import MARKS, affirmed, mention, spelling

_NULL = rf"{MARKS}(?:null|(?-i:None)(?! of)){MARKS}(?!\w)"
_PLACEHOLDER = r"""(?:(?:-1|0(?:\.0)?|zero)(?!\.?\d)|(?:an? |the )?empty string|""|'')"""
# What follows a word that is no field's name: "null for pages where there is none".
_MORE_OF_A_PHRASE = r" (?:[a-z]+s|where|that|which|with\w*)\b"
_DENIED_NULL = re.compile(r"(?:\bnever|\bnot|n't)(?: \w+)? \W*(?:null|none)\W*$", re.I)
_ANY_FIELD = ("value", "field", "key", "response", "result")


class _Order:
    """The ways to say one thing of a field. A pattern for a name is slow to compile, so `cue` is tried first."""

    def __init__(self, cue: str, *ways: str) -> None:
        self._has_cue = lru_cache(maxsize=4096)(re.compile(cue, re.I).search)
        self._ways = Template("|".join(ways))
        self._about = lru_cache(maxsize=256)(self._compile)

    def __call__(self, sentence: str, name: str) -> re.Match[str] | None:
        return (
            affirmed(self._about(name), sentence)
            if self._has_cue(sentence) and mention(name).search(sentence)
            else None
        )

    def _compile(self, name: str) -> re.Pattern[str]:
        field = rf"(?:the )?{MARKS}{spelling(name)}{MARKS}(?: (?:field|key|property|value))?"
        # "Only provide a value if…" is said of any field.
        field = rf"(?!(?<=\ba ){name}\b){field}" if name in _ANY_FIELD else field
        other, key = rf"{MARKS}\w+{MARKS}(?:,? and |,? or |, )", re.escape(name)
        pattern = self._ways.safe_substitute(
            field=field,
            fields=rf"(?:{other}){{0,4}}{field}(?:(?:,? and |, ){MARKS}\w+{MARKS}){{0,4}}",
            bullet=rf"^[-*\d.) ]*{field}(?: \([^()]*\))?\s*[:–—-]",
            code=rf"""(?:[`'"]{key}[`'"](?: (?:field|key|property))?|\b{key} (?:field|key|property))""",
        )
        return re.compile(pattern, re.I)


_to_null = _Order(
    "null|None",
    rf"\b(?:use|return|put|output|write|give) {_NULL} (?:for|as|in) $fields(?!{_MORE_OF_A_PHRASE})",
    rf"\b(?:set|leave|return|make) $fields (?:to |as |= ?)?{_NULL}",
    rf"$field (?:should|must|may|can|will) be (?:set to |left )?{_NULL}",
    rf"$bullet[^.]*?(?:\bor |\buse |\botherwise |\belse |[,;(] ?|(?<=[–—-]) ){_NULL}",
    rf"$bullet {_NULL}",
    r"\bif (?:there is )?(?:no )?$field (?:is|was|cannot|can't)\b[^,.]*,"
    rf" (?:use|return|(?:set|leave) it(?: to| as)?) {_NULL}",
    rf"\bif (?:there is no|no) $field(?: (?:fits|applies|matches|exists))?, (?:use|return) {_NULL}",
)
asks_to_omit = _Order(
    "omit| out",
    r"\b(?:omit|leave out) $field(?= (?:if|when|unless|entirely)\b|\s*[.,;]|$)",
    r"\bleave $field out\b",
    r"$field (?:should|must|may|can) be (?:omitted|left out)",
    r"$bullet[^.]*?\bomit(?: it| this field)? (?:if|when)\b",
)
makes_conditional = _Order(
    r"only (?:if|when|provide|include|give|fill|set|add|required|needed)|is optional",
    r"\bonly (?:provide|include|give|fill in|set|add) (?:an? )?$field,? (?:if|when)\b",
    r"\b(?:provide|include|give|fill in|set|add) (?:an? )?$field,? only (?:if|when)\b",
    r"$field is (?:optional|only (?:required|needed))\b",
)
# As in "If a city is named, set lat and lon to 0".
gives_a_placeholder = _Order(
    "0|-1|zero|empty|\"\"|''",
    rf"\b(?:set|leave) $fields (?:to|as|at) {_PLACEHOLDER}",
    rf"\b(?:use|return|put) {_PLACEHOLDER} (?:for|as) $fields",
)
# As in 'the "steps" key as a list of strings'. A list of anything else may be prose.
asks_for_a_list = _Order(
    "(?:list|array) of",
    r"$code (?:as|(?:should|must|will) be) an? (?:json )?(?:list|array)"
    " of (?:strings|objects|json|dict|integers|numbers)",
)


def asks_for_null(sentence: str, name: str) -> bool:
    found = _to_null(sentence, name)
    return found is not None and not _DENIED_NULL.search(found[0])
