"""Turn the subschemas of one document into terms."""

from collections.abc import Hashable, Iterator
from functools import partial

from schemalint.schema.dialects import Keywords
from schemalint.schema.formats import FORMATS
from schemalint.schema.pointer import Json
from schemalint.schema.values import value_key
from schemalint.solver.budget import Budget
from schemalint.solver.declared import declaration
from schemalint.solver.sites import Site
from schemalint.solver.terms import Op, Term, Terms
from schemalint.solver.unevaluated import Unevaluated
from schemalint.solver.values import Kind, exact, kind_of
from schemalint.solver.wellformed import malformed, wellformed

_TYPES = {
    **{kind.name.lower(): (kind,) for kind in Kind if kind is not Kind.FRACTION},
    "number": (Kind.INTEGER, Kind.FRACTION),
}
_SIZES = {
    f"{end}{what}": (op, kind)
    for end, op in (("min", Op.MIN_SIZE), ("max", Op.MAX_SIZE))
    for what, kind in (("Length", Kind.STRING), ("Items", Kind.ARRAY), ("Properties", Kind.OBJECT))
}
_BOUNDS = {
    "minimum": (Op.MINIMUM, False),
    "maximum": (Op.MAXIMUM, False),
    "exclusiveMinimum": (Op.MINIMUM, True),
    "exclusiveMaximum": (Op.MAXIMUM, True),
}


class Compiler:
    """`generated` asserts formats and records which keys each schema declares."""

    def __init__(self, terms: Terms, budget: Budget, *, generated: bool) -> None:
        self._terms = terms
        self._budget = budget
        self._generated = generated
        self._compiled: dict[Hashable, Term] = {}
        self._references: dict[Hashable, Term] = {}
        self._counted: set[int] = set()
        self._unevaluated = Unevaluated(terms, budget, self.term)

    def term(self, site: Site) -> Term:
        key = site.key
        if key not in self._compiled:
            if id(site.schema) not in self._counted:
                self._counted.add(id(site.schema))
                self._budget.allow_for_subschema()
            self._budget.spend(10)
            self._compiled[key] = self._terms.all_of(self._constraints(site))
        return self._compiled[key]

    def _child(self, site: Site, schema: Json) -> Term:
        return self.term(site.child(schema))

    def _constraints(self, site: Site) -> Iterator[Term]:
        if not isinstance(site.schema, dict):
            if site.schema is not True:
                yield self._terms.false if site.schema is False else self._opaque("a part is not a schema", site.schema)
            return
        keywords = wellformed(site.keywords)
        yield from self._choices(keywords)
        yield from self._scalars(keywords)
        yield from self._objects(site, keywords)
        yield from self._arrays(site, keywords)
        yield from self._applicators(site, keywords)
        yield from self._unevaluated.constraints(site)
        if self._generated:
            yield from declaration(self._terms, keywords)
        if keywords is not site.keywords:
            for keyword in malformed(site.keywords):
                yield self._opaque(f"`{keyword}` has an invalid value", site.keywords[keyword])

    def _opaque(self, reason: str, subject: Json = None) -> Term:
        return self._terms.make(Op.OPAQUE, (reason, value_key(subject)))

    def _choices(self, keywords: Keywords) -> Iterator[Term]:
        names = keywords.get("type", _TYPES)
        kinds = {kind for name in ([names] if isinstance(names, str) else names) for kind in _TYPES[name]}
        listed = [keywords["enum"]] if "enum" in keywords else []
        if "const" in keywords:
            listed.append([keywords["const"]])
        for values in listed:
            yield self._terms.enum(value for value in values if kind_of(value) in kinds)
        if not listed and len(kinds) < len(Kind):
            yield self._terms.kinds(*kinds)

    def _scalars(self, keywords: Keywords) -> Iterator[Term]:
        make = self._terms.make
        for keyword, value in keywords.items():
            if keyword in _SIZES:
                op, kind = _SIZES[keyword]
                yield make(op, (kind, int(value)))
            elif keyword in _BOUNDS:
                op, exclusive = _BOUNDS[keyword]
                yield make(op, (exact(value), exclusive))
            elif keyword == "multipleOf":
                yield make(Op.MULTIPLE, exact(value))
            elif keyword == "pattern":
                yield make(Op.PATTERN, value)
            elif keyword == "format" and self._generated and str(value) in FORMATS:
                yield make(Op.FORMAT, value)

    def _objects(self, site: Site, keywords: Keywords) -> Iterator[Term]:
        terms = self._terms
        properties = keywords.get("properties", {})
        patterned = {terms.make(Op.PATTERN, p): schema for p, schema in keywords.get("patternProperties", {}).items()}
        for key in keywords.get("required", ()):
            yield terms.make(Op.REQUIRED, key)
        for key, schema in properties.items():
            yield terms.make(Op.PROPERTY, key, self._child(site, schema))
        for pattern, schema in patterned.items():
            yield terms.make(Op.EACH, None, pattern, self._child(site, schema))
        if "additionalProperties" in keywords:
            others = terms.negation(terms.any_of([terms.enum(properties), *patterned]))
            yield terms.make(Op.EACH, None, others, self._child(site, keywords["additionalProperties"]))
        if "propertyNames" in keywords:
            yield terms.make(Op.EACH, None, terms.negation(self._child(site, keywords["propertyNames"])), terms.false)
        for key, needed in keywords.get("dependentRequired", {}).items():
            yield self._given_key(key, terms.all_of(terms.make(Op.REQUIRED, name) for name in needed))
        for key, schema in keywords.get("dependentSchemas", {}).items():
            yield self._given_key(key, self._child(site, schema))

    def _given_key(self, key: str, consequence: Term) -> Term:
        absent = self._terms.make(Op.PROPERTY, key, self._terms.false)
        return self._terms.any_of([absent, self._terms.all_of([self._terms.negation(absent), consequence])])

    def _arrays(self, site: Site, keywords: Keywords) -> Iterator[Term]:
        terms = self._terms
        prefix = keywords.get("prefixItems", ())
        for index, schema in enumerate(prefix):
            yield terms.make(Op.ITEM, index, self._child(site, schema))
        if "items" in keywords:
            yield terms.make(Op.REST, len(prefix), self._child(site, keywords["items"]))
        if keywords.get("uniqueItems"):
            yield terms.make(Op.UNIQUE)
        if "contains" in keywords:
            counted = self._child(site, keywords["contains"])
            if least := int(keywords.get("minContains", 1)):
                yield terms.make(Op.CONTAINS, least, counted)
            if "maxContains" in keywords:
                too_many = terms.make(Op.CONTAINS, int(keywords["maxContains"]) + 1, counted)
                yield terms.negation(terms.all_of([terms.kinds(Kind.ARRAY), too_many]))

    def _applicators(self, site: Site, keywords: Keywords) -> Iterator[Term]:
        terms, child = self._terms, partial(self._child, site)
        for reference, target in site.references():
            yield self._reference(target) if target else self._opaque(f"`{reference}` names nothing in the document")
        yield from map(child, keywords.get("allOf", ()))
        if "anyOf" in keywords:
            yield terms.any_of(map(child, keywords["anyOf"]))
        if "oneOf" in keywords:
            yield terms.make(Op.ONE, None, *map(child, keywords["oneOf"]))
        if "not" in keywords:
            yield terms.negation(child(keywords["not"]))
        if "if" in keywords and ("then" in keywords or "else" in keywords):
            condition, then, otherwise = (child(keywords.get(keyword, True)) for keyword in ("if", "then", "else"))
            yield terms.any_of([terms.all_of([condition, then]), terms.all_of([terms.negation(condition), otherwise])])

    def _reference(self, target: Site) -> Term:
        key = target.key
        if key not in self._references:
            self._references[key] = self._terms.reference(partial(self.term, target))
        return self._references[key]
