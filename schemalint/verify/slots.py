"""The places in an output where a value can stand, each named as the newest version names it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from schemalint.config.verify import FieldSettings
from schemalint.meaning import Words, escape_values, is_working
from schemalint.meaning.facts import is_computed, is_own_work
from schemalint.meaning.roles import argues
from schemalint.records import replace
from schemalint.schema import Field, Node, Outline
from schemalint.schema.pointer import Json
from schemalint.verify.matching import folded

# The field that stands for an output that is not an object.
ROOT = "$"
# Past either bound a value is compared whole, as a recursive one is.
_MAX_DEPTH = 12
_MAX_SLOTS = 5000

# Takes the expected value and the written one, and says whether that is right.
Scorer = Callable[[Json, Json], bool]


@dataclass(frozen=True)
class Renames:
    """The old and new names of what the differ found renamed between two versions."""

    fields: tuple[tuple[str, str], ...] = ()
    values: tuple[tuple[str, str], ...] = ()


@dataclass(eq=False)
class Slot:
    """`key` and `own_path` are this version's spelling, and `name` and `path` the newest version's."""

    key: str
    name: str
    own_path: str
    path: str
    # More than one where several branches of a union declare the field.
    nodes: list[Node]
    settings: FieldSettings
    required: bool = True
    # A scratchpad or evidence, whose text is the model's own.
    is_working: bool = False
    # Whether the model judges or composes the value, and whether it works out any number in it.
    is_own_work: bool = False
    is_computed: bool = False
    scorer: Scorer | None = None
    escapes: list[Json] = field(default_factory=list)
    # The newest spelling of each enum member that has been renamed.
    spelling: dict[str, str] = field(default_factory=dict)
    children: dict[str, Slot] = field(default_factory=dict)
    item: Slot | None = None

    @cached_property
    def members(self) -> list[Json] | None:
        listed = [node.members for node in self.nodes]
        return None if None in listed else [member for members in listed for member in members or ()]

    @property
    def is_list(self) -> bool:
        return any("array" in node.types for node in self.nodes)

    @property
    def has_escape(self) -> bool:
        return bool(self.escapes) or not self.required

    def get(self, keyword: str) -> Json:
        return self.nodes[0].get(keyword)

    def is_escape(self, value: Json) -> bool:
        return any(_folded(value) == _folded(escape) for escape in self.escapes)

    def child_named(self, name: str) -> Slot | None:
        return next((child for child in self.children.values() if child.name == name), None)

    def fields(self) -> Iterator[Slot]:
        """Every named slot below this one, in generation order."""
        for child in self.children.values():
            yield child
            yield from child.fields()
        if self.item:
            yield from self.item.fields()


def _folded(value: Json) -> Json:
    """Python holds `False == 0`, and JSON does not."""
    return value.strip().casefold() if isinstance(value, str) else (isinstance(value, bool), value)


def _has_lookalikes(members: list[Json]) -> bool:
    """Whether an enum tells apart what loose matching would not, as `mW` and `MW`."""
    texts = {member for member in members if isinstance(member, str)}
    return len(set(map(folded, texts))) < len(texts)


def _joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


@dataclass
class SlotBuilder:
    words: Words
    # By the field's path in the newest version.
    settings: Mapping[str, FieldSettings]
    renames: Renames
    scorers: Mapping[str, Scorer] = field(default_factory=dict)
    _built: int = 0

    def build(self, document: Json, newer: Slot | None) -> Slot:
        """`newer` is the root of the next version, from which names are taken."""
        node = Outline(document).root
        root = Slot("", "", "", "", [node], FieldSettings())
        if any(map(declared_fields, node.branches)):
            return self._fill(root, newer, ())
        whole = Slot(ROOT, ROOT, ROOT, ROOT, [node], self._settings_of(ROOT, root))
        root.children[ROOT] = self._fill(whole, newer.children.get(ROOT) if newer else None, ())
        return root

    def _settings_of(self, path: str, parent: Slot) -> FieldSettings:
        written = vars(self.settings.get(path, FieldSettings()))
        own = {name: value for name, value in written.items() if value is not None}
        return replace(parent.settings, **{"escapes": None, "floor": None, **own})

    def _fill(self, slot: Slot, newer: Slot | None, above: tuple[Node, ...]) -> Slot:
        self._built += 1
        slot.scorer = self.scorers.get(slot.path)
        if _has_lookalikes(slot.members or []) and slot.settings.match is None:
            slot.settings = replace(slot.settings, match="exact")
        slot.escapes = self._escapes(slot)
        slot.spelling = self._spelling(slot, newer) if newer else {}
        branches = [branch for node in slot.nodes for branch in node.branches]
        if self._built > _MAX_SLOTS or slot.path.count(".") >= _MAX_DEPTH or any(b in above for b in branches):
            return slot
        above = (*above, *branches)
        self._add_children(slot, branches, newer, above)
        if items := [node.items for node in slot.nodes if node.items]:
            item = Slot("", "", f"{slot.own_path}[]", f"{slot.path}[]", items, slot.settings, True, slot.is_working)
            item.is_own_work, item.is_computed = slot.is_own_work, slot.is_computed
            slot.item = self._fill(item, newer.item if newer else None, above)
        return slot

    def _escapes(self, slot: Slot) -> list[Json]:
        found = [value for node in slot.nodes for value in escape_values(node, self.words)]
        if slot.settings.escapes is not None:
            named = [value for value in slot.settings.escapes if slot.members is None or value in slot.members]
            found = [*named, *(value for value in found if value is None)]
        return [*found, []] if slot.is_list and not slot.get("minItems") else found

    def _spelling(self, slot: Slot, newer: Slot) -> dict[str, str]:
        own, later = slot.members or [], newer.members or []
        renamed = {old: new for old, new in self.renames.values if old in own and old not in later and new in later}
        return newer.spelling | {old: newer.spelling.get(new, new) for old, new in renamed.items()}

    def _add_children(self, slot: Slot, branches: list[Node], newer: Slot | None, above: tuple[Node, ...]) -> None:
        shapes = [fields for branch in branches if (fields := declared_fields(branch))]
        required = [{field.name for field in fields if field.required} for fields in shapes]
        by_key: dict[str, list[Field]] = {}
        for declared in chain.from_iterable(shapes):
            by_key.setdefault(declared.name, []).append(declared)
        for key, fields in by_key.items():
            successor = self._successor(key, newer) if newer else None
            name = successor.name if successor else key
            path = _joined(slot.path, name)
            child = Slot(
                key,
                name,
                _joined(slot.own_path, key),
                path,
                [field.node for field in fields],
                self._settings_of(path, slot),
                required=all(key in names for names in required),
                is_working=is_working(fields[0], self.words),
                is_own_work=is_own_work(fields[0], self.words) or _explains(fields[0], self.words),
                is_computed=slot.is_computed or is_computed(fields[0], self.words),
            )
            slot.children[key] = self._fill(child, successor, above)

    def _successor(self, key: str, newer: Slot) -> Slot | None:
        keys = (key, *(new for old, new in self.renames.fields if old == key))
        return next((newer.children[known] for known in keys if known in newer.children), None)


def _explains(field: Field, words: Words) -> bool:
    """A breakdown that is text is in the model's own words."""
    return argues(field, words) and "string" in field.node.types


def declared_fields(branch: Node) -> list[Field]:
    """An object's own fields, and those of the parts of its `allOf`."""
    parts = (inner for part in branch.under("allOf") for inner in part.branches)
    return [field for node in (branch, *parts) for field in node.fields]
