"""Changes to the fields of an object."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from schemalint.config.diff import Audience
from schemalint.diff.changes.constraints import CONDITIONS, constraint_changes, judge_keywords
from schemalint.diff.changes.escapes import escapes_lost
from schemalint.diff.changes.pair import Pair, Step
from schemalint.diff.changes.renames import match_renames
from schemalint.diff.changes.values import Conjunction, Value, Variant
from schemalint.diff.changes.wording import subject, type_label
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.wording import listing

_KEYWORDS = (
    *("minProperties", "maxProperties", "propertyNames"),
    *("dependentRequired", "dependentSchemas", "dependencies", *CONDITIONS),
)


class Objects(Struct, dict=True):
    """Two versions of one object."""

    pair: Pair
    old: Variant
    new: Variant

    def compare(self) -> Iterator[Change | Step]:
        yield from self._fields_of_old()
        yield from self._added_fields()
        yield from self._requirements()
        yield from self._order()
        yield from self._undeclared_keys()
        yield from escapes_lost(self.pair, self.old, self.new, self.renames)

    @cached_property
    def renames(self) -> dict[str, str]:
        is_lone_swap = len(self.old.fields.keys() - self.new.fields.keys()) == 1

        def evidence(before: str, after: str, same_place: bool) -> float:
            old, new = self.old.fields[before], self.new.fields[after]
            if old[0].description and old[0].description == new[0].description:
                return 1
            same_type = type_label(Value(old)) == type_label(Value(new))
            is_container = any(Value(one).families & {"array", "object"} for one in (old, new))
            if not same_type:
                # Names that only share a stem, such as `duplicates` and `duplicate_name`, say too little.
                return 0.05 if same_place and not is_container else -0.25
            if same_place and _may_mean_the_same(old[0].description, new[0].description):
                # Where several fields gave way to several others, a place says nothing.
                return 0.6 if is_lone_swap else 0.25
            return 0.05

        return match_renames(list(self.old.fields), list(self.new.fields), evidence)

    @property
    def _home(self) -> str:
        declaring = (node.pointer for node in self.new.nodes if "properties" in node.keywords)
        return next(declaring, self.pair.new.pointer)

    def _fields_of_old(self) -> Iterator[Change | Step]:
        for name, nodes in self.old.fields.items():
            path = self.pair.field_path(name)
            if name in self.new.fields:
                yield self.pair.into_field(nodes, self.new.fields[name], name)
            elif name in self.renames:
                yield from self._renamed(name, self.renames[name])
            else:
                yield self.pair.change(
                    Kind.FIELD_REMOVED,
                    f"`{path}` was removed",
                    _audiences(readers=True, stored=bool(self.new.extras) and not _is_open(self.new.extras)),
                    side="old",
                    pointer=nodes[0].pointer,
                    field=path,
                    old=name,
                    carriers=((nodes[0].pointer, ""),),
                )

    def _renamed(self, name: str, successor: str) -> Iterator[Change | Step]:
        old, new = self.old.fields[name], self.new.fields[successor]
        path = self.pair.field_path(name)
        yield self.pair.change(
            Kind.FIELD_RENAMED,
            f"`{path}` is gone, probably renamed to `{successor}`",
            _audiences(readers=True, stored=successor in self.new.required or self.new.is_closed),
            pointer=new[0].pointer,
            field=path,
            old=name,
            new=successor,
            carriers=((old[0].pointer, new[0].pointer),),
        )
        yield self.pair.into_field(old, new, successor)

    def _added_fields(self) -> Iterator[Change]:
        successors = set(self.renames.values())
        could_be_stored = not self.old.is_closed and (
            self.old.is_map or self.pair.comparison.prover.semantics == "standard"
        )
        for name, nodes in self.new.fields.items():
            if name in self.old.fields or name in successors:
                continue
            path, required = self.pair.field_path(name), name in self.new.required
            refused = not _is_open(self.old.extras)
            yield self.pair.change(
                Kind.REQUIRED_FIELD_ADDED if required else Kind.OPTIONAL_FIELD_ADDED,
                f"`{path}` is a new {'required' if required else 'optional'} field"
                + (", which the old version forbids as an extra key" if self.old.is_closed else ""),
                _audiences(readers=refused, stored=required or could_be_stored),
                pointer=nodes[0].pointer,
                field=path,
                new=name,
                carriers=(),
            )

    def _requirements(self) -> Iterator[Change]:
        for name in {**self.old.required, **self.new.required}:
            old, new, now = self.old.fields.get(name), self.new.fields.get(name), name in self.new.required
            if (name in self.old.required) == now or bool(old) != bool(new):
                continue
            path = self.pair.field_path(name)
            yield self.pair.change(
                Kind.BECAME_REQUIRED if now else Kind.BECAME_OPTIONAL,
                f"`{path}` is now required" if now else f"`{path}` can now be left out",
                _audiences(readers=not now, stored=now),
                pointer=new[0].pointer if new else self._home,
                field=path,
                old=name,
                new=name,
                carriers=((old[0].pointer, new[0].pointer),) if old and new else (),
            )

    def _order(self) -> Iterator[Change]:
        before = [now for name in self.old.fields if (now := self.renames.get(name, name)) in self.new.fields]
        kept = set(before)
        after = [name for name in self.new.fields if name in kept]
        if moved := next(((was, now) for was, now in zip(before, after, strict=True) if was != now), None):
            overtaken, name = moved
            path = self.pair.field_path(name)
            message = f"`{path}` now comes before `{overtaken}`"
            if len(after) > 2:
                message += f"; the order is {listing([f'`{field}`' for field in after], 8)}"
            pointer = self.new.fields[name][0].pointer
            yield self.pair.change(
                Kind.FIELDS_REORDERED, message, ["model"], pointer=pointer, field=path, old=before, new=after
            )

    def _undeclared_keys(self) -> Iterator[Change | Step]:
        pair, old, new = self.pair, self.old, self.new
        is_standard, name = pair.comparison.prover.semantics == "standard", subject(pair.path)
        if old.is_closed and not new.is_closed:
            audiences = _audiences(readers=is_standard or new.is_map)
            yield pair.change(
                Kind.EXTRA_KEYS_ALLOWED, f"{name} can now hold undeclared keys", audiences, pointer=self._home
            )
        elif new.is_closed and not old.is_closed:
            audiences = _audiences(stored=is_standard or old.is_map)
            message = f"{name} can no longer hold undeclared keys"
            yield pair.change(Kind.EXTRA_KEYS_FORBIDDEN, message, audiences, pointer=self._home)
        elif old.extras or new.extras:
            yield pair.into_part(old.extras, new.extras, pair.field_path("*"))
        keywords: tuple[str, ...] = _KEYWORDS
        old_patterns, new_patterns = old.keyed("patternProperties"), new.keyed("patternProperties")
        if old_patterns.keys() == new_patterns.keys():
            for pattern, nodes in old_patterns.items():
                yield pair.into_part(nodes, new_patterns[pattern], pair.field_path("*"))
        else:
            keywords += ("patternProperties",)
        # Lifted out, these keywords declare no keys, so a model would be assumed to write none.
        verdict = judge_keywords(pair, [old], [new], "object", keywords, "standard")
        yield from constraint_changes(pair, verdict, [old], [new], keywords)


def _may_mean_the_same(old: str | None, new: str | None) -> bool:
    """Two descriptions rule a rename out when they share hardly a word."""
    before, after = (set(re.findall(r"\w{4,}", (text or "").lower())) for text in (old, new))
    return 4 * len(before & after) >= min(len(before), len(after))


def _is_open(extras: Conjunction) -> bool:
    return Value(extras).is_anything


def _audiences(*, readers: bool = False, stored: bool = False) -> list[Audience]:
    chosen: dict[Audience, bool] = {"readers": readers, "stored": stored}
    return [audience for audience, is_broken in chosen.items() if is_broken]
