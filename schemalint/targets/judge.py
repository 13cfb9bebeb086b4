"""Hold a schema, as sent, against the facts of one profile."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from schemalint.records import replace
from schemalint.schema import Node, Outline
from schemalint.targets.checks.conditions import applies
from schemalint.targets.checks.constraints import constrains
from schemalint.targets.checks.sizes import SIZES
from schemalint.targets.checks.structure import HELP, STRUCTURE
from schemalint.targets.checks.survey import TESTS, KeywordSurvey, survey
from schemalint.targets.engines.reach import compiled_nodes
from schemalint.targets.facts import PASSING, Fact, Profile
from schemalint.targets.profiles import Catalog

NO_FACT = Fact("unknown")
_REFUSING = ("rejected", "unsupported")
# These mean nothing without the keyword beside them, whose ruling speaks for both.
_FOLLOWERS = {"then": "if", "else": "if", "minContains": "contains", "maxContains": "contains"}


class Ruling(NamedTuple):
    """A fact that does not let a node pass. `check` names the structure check or limit; a keyword's has none."""

    node: Node
    keyword: str
    fact: Fact
    what: str
    help: str = ""
    check: str = ""
    subjects: tuple[str, ...] = ()


def judge(outline: Outline, profile: Profile, mode: str = "output") -> list[Ruling]:
    """The rulings on keywords and structure. Each profile gives at most one for a keyword of a node."""
    deciding, rulings = _decide(outline, profile, mode)
    return [*rulings] if deciding is profile else _handed_over(rulings, judge(outline, deciding, mode), deciding)


def deciding_profile(outline: Outline, profile: Profile, mode: str = "output") -> Profile:
    """The profile itself, or that of the engine to which a server hands a schema that its first engine cannot take."""
    return _decide(outline, profile, mode)[0]


@lru_cache(maxsize=128)
def _decide(outline: Outline, profile: Profile, mode: str) -> tuple[Profile, list[Ruling]]:
    walked = survey(outline)
    rulings = _own_rulings(walked, profile, mode)
    if profile.kind == "engine" and rulings:
        rulings = _as_compiled(walked, rulings)
    if profile.fallbacks and any(ruling.fact.verdict in _REFUSING for ruling in rulings):
        for name, keyword in profile.fallbacks:
            if not keyword or keyword in walked.uses:
                return Catalog().get(name), rulings
    return profile, rulings


def _as_compiled(walked: KeywordSurvey, rulings: list[Ruling]) -> list[Ruling]:
    """What a server calls unsupported stays, since it scans the whole document before the engine sees it."""
    dropped = {(r.node, r.keyword) for r in rulings if r.fact.verdict == "ignored" and not r.check}
    reached = compiled_nodes(walked.root, dropped)
    return [ruling for ruling in rulings if ruling.node in reached or ruling.fact.verdict == "unsupported"]


def _handed_over(first: list[Ruling], second: list[Ruling], fallback: Profile) -> list[Ruling]:
    """The rulings of the fallback, and as warnings the causes of the hand-over that it does not itself refuse."""
    handed = f"the server hands this schema to {fallback.name}"
    refused = {(ruling.node, ruling.keyword) for ruling in second if ruling.fact.verdict == "rejected"}
    cause = Fact(
        "unsupported",
        note=f"{handed}, which fails once it has used another engine",
        help=f"do without it, or start the server with that engine and use the target `{fallback.name}`",
    )
    return [
        *(r._replace(fact=cause) for r in first if r.fact.verdict in _REFUSING and (r.node, r.keyword) not in refused),
        *(r._replace(fact=replace(r.fact, note="; ".join(filter(None, (handed, r.fact.note))))) for r in second),
    ]


def _own_rulings(walked: KeywordSurvey, profile: Profile, mode: str) -> list[Ruling]:
    rulings = _keyword_rulings(walked, profile, mode)
    if walked.tests and rulings:
        rulings = _without_consequences(rulings)
    ruled = {(ruling.node, ruling.keyword) for ruling in rulings} if rulings else ()
    for name, fact in profile.structure.items():
        if (faults := walked.faults.get(name)) is None:
            faults = walked.faults[name] = list(STRUCTURE[name](walked))
        for node, keyword, what, subjects in faults:
            if (node, keyword) not in ruled and (not fact.is_conditional or _holds(fact, node, keyword, mode)):
                rulings.append(Ruling(node, keyword, fact, what, HELP[name], name, subjects))
    return rulings


def _holds(fact: Fact, node: Node, keyword: str, mode: str) -> bool:
    return (not fact.modes or mode in fact.modes) and applies(fact, node, keyword)


def _keyword_rulings(walked: KeywordSurvey, profile: Profile, mode: str) -> list[Ruling]:
    rulings = []
    harmless = profile.harmless
    for keyword, nodes in walked.uses.items():
        if keyword in harmless:
            continue
        facts = profile.keywords.get(keyword, ())
        for node in nodes:
            fact = next((fact for fact in facts if _holds(fact, node, keyword, mode)), profile.unlisted or NO_FACT)
            if fact.verdict not in PASSING and (fact.verdict != "ignored" or constrains(node, keyword)):
                subjects = (str(node.keywords[keyword]),) if keyword == "format" else ()
                rulings.append(Ruling(node, keyword, fact, _describe(node, keyword, fact), subjects=subjects))
    return rulings


def _describe(node: Node, keyword: str, fact: Fact) -> str:
    if keyword == "format" and not fact.case:
        return f"the format `{node.keywords[keyword]}`"
    return f"`{keyword}` {fact.case}" if fact.case else f"`{keyword}`"


def _without_consequences(rulings: list[Ruling]) -> list[Ruling]:
    """Once `not` or `if` is ruled on, what it holds no longer matters."""
    ruled = {(ruling.node, ruling.keyword): ruling.fact.verdict for ruling in rulings}

    def is_moot(ruling: Ruling) -> bool:
        node = ruling.node
        if ruled.get((node, _FOLLOWERS.get(ruling.keyword, ""))) == ruling.fact.verdict:
            return True
        while node.parent:
            if node.keyword in TESTS and (node.parent, node.keyword) in ruled:
                return True
            node = node.parent
        return False

    return [ruling for ruling in rulings if not is_moot(ruling)]


def judge_sizes(outline: Outline, profile: Profile, mode: str = "output") -> Iterator[Ruling]:
    """The limits on one schema that it breaks."""
    return _broken_limits([(survey(outline), mode)], profile.schema_limits)


def judge_request(members: Sequence[tuple[Outline, str]], profile: Profile) -> Iterator[Ruling]:
    """The limits that the schemas of one request, each with its mode, break together."""
    return _broken_limits([(survey(outline), mode) for outline, mode in members], profile.request_limits)


def _broken_limits(members: list[tuple[KeywordSurvey, str]], limits: Mapping[str, Fact]) -> Iterator[Ruling]:
    for name, fact in limits.items():
        size, bound = SIZES[name], 0.0
        for walked, _ in members:
            bound += size.at_most(walked)
        if bound <= fact.max:
            continue
        counted = [walked for walked, mode in members if not fact.modes or mode in fact.modes]
        shares = {node: share for walked in counted for node, share in size.measure(walked).items()}
        if (total := sum(shares.values())) > fact.max:
            what = f"{total:,} {size.unit} (the limit is {fact.max:,})"
            yield Ruling(max(shares, key=shares.__getitem__), size.keyword, fact, what, size.help, name, (name,))
