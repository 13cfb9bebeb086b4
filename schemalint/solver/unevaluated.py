"""Restate `unevaluatedProperties` and `unevaluatedItems` with primitive constraints."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import TypeVar

from schemalint.schema.dialects import Draft, Keywords
from schemalint.solver.budget import Budget
from schemalint.solver.sites import Site
from schemalint.solver.terms import Op, Term, Terms
from schemalint.solver.wellformed import wellformed

_Cover = TypeVar("_Cover")
# A schema that applies to the same value, and the condition under which it does.
_Source = tuple[Term, Site, Keywords]


class Unevaluated:
    def __init__(self, terms: Terms, budget: Budget, compile_site: Callable[[Site], Term]) -> None:
        self._terms = terms
        self._budget = budget
        self._compile = compile_site

    def constraints(self, site: Site) -> Iterator[Term]:
        for keyword, restate in (("unevaluatedProperties", self._properties), ("unevaluatedItems", self._items)):
            if keyword in site.keywords:
                # Put off like a reference, since it looks through references that may lead back to this schema.
                yield self._terms.reference(partial(self._restated, site, keyword, restate))

    def _restated(self, site: Site, keyword: str, restate: Callable[[list[_Source], Term], Term]) -> Term:
        return restate(list(self._sources(site, self._terms.true)), self._compile(site.child(site.keywords[keyword])))

    def _sources(self, site: Site, condition: Term) -> Iterator[_Source]:
        self._budget.spend(10)
        keywords = wellformed(site.keywords)
        yield condition, site, keywords
        for guard, applied in self._applied(site, keywords):
            yield from self._sources(applied, self._terms.all_of([condition, guard]))

    def _applied(self, site: Site, keywords: Keywords) -> Iterator[tuple[Term, Site]]:
        terms = self._terms
        for reference, target in site.references():
            if target:
                yield terms.true, target
            else:  # What it evaluates is unknown: perhaps everything.
                unknown = terms.make(Op.OPAQUE, (f"`{reference}` names nothing in the document", "evaluates"))
                yield unknown, site.child({"additionalProperties": True, "items": True})
        for schema in keywords.get("allOf", ()):
            yield terms.true, site.child(schema)
        for branch in map(site.child, [*keywords.get("anyOf", ()), *keywords.get("oneOf", ())]):
            yield self._compile(branch), branch
        for key, schema in keywords.get("dependentSchemas", {}).items():
            yield terms.make(Op.REQUIRED, key), site.child(schema)
        if "if" in keywords:
            met = self._compile(site.child(keywords["if"]))
            for keyword, guard in (("if", met), ("then", met), ("else", terms.negation(met))):
                yield guard, site.child(keywords.get(keyword, True))

    def _properties(self, sources: list[_Source], rest: Term) -> Term:
        terms = self._terms
        named: dict[str, list[Term]] = {}
        covers: list[tuple[Term, Term]] = []
        for position, (condition, _, keywords) in enumerate(sources):
            for key in keywords.get("properties", ()):
                named.setdefault(key, []).append(condition)
            if "additionalProperties" in keywords or (position and "unevaluatedProperties" in keywords):
                covers.append((condition, terms.true))
            elif patterns := keywords.get("patternProperties"):
                covers.append((condition, terms.any_of(terms.make(Op.PATTERN, pattern) for pattern in patterns)))

        def uncovered(names: Term) -> Term:
            def rest_of(covered: list[Term]) -> Term:
                return terms.make(Op.EACH, None, terms.all_of([names, *map(terms.negation, covered)]), rest)

            return self._under_some_conditions(covers, rest_of)

        sometimes = [
            terms.any_of([uncovered(terms.enum([key])) if covers else terms.make(Op.PROPERTY, key, rest), *conditions])
            for key, conditions in named.items()
            if terms.true not in conditions
        ]
        return terms.all_of([uncovered(terms.negation(terms.enum(named))), *sometimes])

    def _items(self, sources: list[_Source], rest: Term) -> Term:
        terms = self._terms
        covers: list[tuple[Term, tuple[int, Term]]] = []
        for position, (condition, site, keywords) in enumerate(sources):
            if "items" in keywords or (position and "unevaluatedItems" in keywords):
                covers.append((condition, (0, terms.true)))
            if keywords.get("prefixItems"):
                covers.append((condition, (len(keywords["prefixItems"]), terms.false)))
            if "contains" in keywords and site.draft is Draft.V2020:
                covers.append((condition, (0, self._compile(site.child(keywords["contains"])))))

        def rest_of(covered: list[tuple[int, Term]]) -> Term:
            start = max((length for length, _ in covered), default=0)
            return terms.make(Op.REST, start, terms.any_of([rest, *(matched for _, matched in covered)]))

        return self._under_some_conditions(covers, rest_of)

    def _under_some_conditions(
        self, covers: list[tuple[Term, _Cover]], rest_of: Callable[[list[_Cover]], Term]
    ) -> Term:
        """Evaluating more never hurts, so it is enough that the rest is valid under some conditions that hold."""
        terms = self._terms
        conditions = list(dict.fromkeys(condition for condition, _ in covers if condition is not terms.true))
        options = []
        for count in range(len(conditions) + 1):
            for met in combinations(conditions, count):
                self._budget.spend(10 + len(covers))
                covered = [cover for condition, cover in covers if condition is terms.true or condition in met]
                options.append(terms.all_of([*met, rest_of(covered)]))
        return terms.any_of(options)
