"""Which keys a model may write: those that the schemas applied to an object declare, unless it is a map."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from schemalint.schema.dialects import Keywords
from schemalint.solver.budget import Budget
from schemalint.solver.terms import Claim, Op, Sign, Term, Terms, unwritten
from schemalint.solver.values import Kind

_ITEM_KEYWORDS = frozenset({"items", "prefixItems", "contains", "unevaluatedItems"})


class Declaration(Struct, frozen=True):
    keys: frozenset[str]
    lists_fields: bool
    is_map: bool
    has_items: bool


def declaration(terms: Terms, keywords: Keywords) -> Iterator[Term]:
    needed = (key for keys in keywords.get("dependentRequired", {}).values() for key in keys)
    keys = frozenset([*keywords.get("properties", ()), *keywords.get("required", ()), *needed])
    declared = Declaration(
        keys=keys,
        lists_fields="properties" in keywords,
        is_map=_asks_for_other_keys(keywords, len(keys)),
        has_items=not _ITEM_KEYWORDS.isdisjoint(keywords),
    )
    patterns = [terms.make(Op.PATTERN, pattern) for pattern in keywords.get("patternProperties", ())]
    if declared.keys or declared.lists_fields or declared.is_map or declared.has_items or patterns:
        yield terms.make(Op.DECLARES, declared, *patterns)


def _asks_for_other_keys(keywords: Keywords, declared: int) -> bool:
    return (
        any(keywords.get(rest, False) is not False for rest in ("additionalProperties", "unevaluatedProperties"))
        or keywords.get("minProperties", 0) > (declared if "properties" in keywords else 1)
        or any(isinstance(value, dict) for value in (keywords.get("const"), *keywords.get("enum", ())))
    )


def possible_declarations(claims: Iterable[Claim], kind: Kind, budget: Budget) -> list[Term]:
    """What any branch of these claims could declare about a value of this kind."""
    pending = [term for term, sign in claims if sign is Sign.WRITTEN and kind >= Kind.OBJECT]
    visited: dict[Term, None] = {}
    while pending:
        if (term := pending.pop().resolved()) not in visited:
            visited[term] = None
            if term.op in (Op.ALL, Op.ANY, Op.ONE):
                budget.spend(1 + len(term.parts) // 4)
                pending.extend(term.parts)
    return [term for term in visited if term.op is Op.DECLARES and (kind is Kind.OBJECT or term.data.has_items)]


class Declared:
    """The most that a model may write, given the declarations that apply and those that still might."""

    def __init__(self, terms: Terms, applied: list[Term], possible: list[Term]) -> None:
        everything = applied + possible
        self._unsettled_keys = {key for term in possible for key in term.data.keys}
        self._all_unsettled = any(term.data.is_map or term.data.has_items or term.parts for term in possible)
        # A test of keys, or None when any key may be written.
        self.names: Term | None = None
        if any(term.data.lists_fields for term in applied) and not any(term.data.is_map for term in everything):
            keys = {key for term in everything for key in term.data.keys}
            self.names = terms.any_of([terms.enum(keys), *(part for term in everything for part in term.parts)])

    def settled(self, claims: list[Claim], key: str | None = None) -> list[Claim]:
        """The claims on a member. It is left open while a branch may yet declare more keys inside it."""
        return unwritten(claims) if self._all_unsettled or key in self._unsettled_keys else claims
