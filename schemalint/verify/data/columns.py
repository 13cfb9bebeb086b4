"""Which column of a table is what, and each row as a record."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from statistics import median

from schemalint.contracts.records import parse_output
from schemalint.errors import SchemalintError, unknown_name
from schemalint.schema.pointer import Json
from schemalint.verify.data.cells import Cells, Unreadable, number, truth, unrounded
from schemalint.verify.data.layout import Layout
from schemalint.verify.data.tables import Table
from schemalint.verify.matching import folded
from schemalint.wording import count, listing, shown

_FLAGS = ("shot", "truncated", "refused")
_AMOUNTS = ("tokens", "input_tokens", "output_tokens", "prompt_tokens", "completion_tokens", "latency_ms", "latency_s")
_KEYS = ("input", "output", "expected", "absent", "id", "version", "error", "finish_reason", *_FLAGS, *_AMOUNTS)
# These count only where nothing else has the role.
_SYNONYMS = {"prompt": "input", "completion": "output", "response": "output"}
_IGNORED = ("ignore", "note", "meta")
_HEADING_WORDS = 3


@dataclass(frozen=True)
class Role:
    """`key` is one of a record's. `name` is the hole or the field inside it, if the column holds just one."""

    key: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.key}.{self.name}" if self.name else self.key


def loosely(heading: str) -> str:
    """`Party size` is `party_size` and `partySize`."""
    return re.sub(r"[\s_{}*:-]+", "", folded(heading))


def _alike(name: str, known: Iterable[str]) -> list[str]:
    listed, wanted = list(known), loosely(name)
    return [name] if name in listed else [one for one in listed if loosely(one) == wanted]


class Columns:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def is_known(self, heading: str) -> bool:
        is_named = _alike(heading, (*self._layout.columns, *_SYNONYMS))
        return 0 < len(heading) < 200 and bool(is_named or self._meanings(heading))

    def _meanings(self, name: str) -> list[Role]:
        layout = self._layout
        if loosely(name) == "input":
            return [Role("input")]
        key, _, inner = name.partition(".")
        if inner and loosely(key) == "input":
            return [Role("input", one) for one in _alike(inner, layout.holes) or [inner]]
        if inner and loosely(key) in ("expected", "output") and (fields := _alike(inner, layout.fields)):
            return [Role(loosely(key), one) for one in fields]
        return [
            *(Role("input", hole) for hole in _alike(name, layout.holes)),
            *(Role("expected", path) for path in _alike(name, layout.fields)),
            *map(Role, _alike(name, _KEYS)),
        ]

    def lone_heading(self, table: Table) -> str | None:
        """The heading of the only column besides ids and notes, if it has no meaning. That column is the input."""
        places = [n for n, one in enumerate(table.header) if one and not _alike(one, ("id", *_IGNORED))]
        if len(places) != 1 or self._layout.columns or self.is_known(heading := table.header[places[0]]):
            return None
        cells = [row[places[0]] for _, row in table.rows] or [""]
        usual = median(map(len, cells))
        # With no header the first input would be lost, and under a title the heading would become one.
        is_short = 2 * len(heading) < usual or len(heading.split()) <= _HEADING_WORDS
        has_another = (
            3 * len(cells[0]) < usual and _may_be_heading(cells[0]) and len(cells[0].split()) <= _HEADING_WORDS
        )
        if len(list(filter(None, table.header))) > 1 or (is_short and _may_be_heading(heading) and not has_another):
            return heading
        raise SchemalintError(
            f"{shown(heading, 40)} may be a heading, a title or an input; put `input` in a row above the first input",
            *_at_header(table),
        )

    def roles(self, table: Table) -> dict[int, Role]:
        """By the column's place. A column that is not here is ignored."""
        found = {index: role for index, heading in enumerate(table.header) if (role := self._role(heading, table))}
        stated = {role for index, role in found.items() if _alike(table.header[index], self._layout.columns)}
        # A column that the user gave a role takes it from one that is only named so.
        for index in [index for index, role in found.items() if role in stated]:
            if not _alike(table.header[index], self._layout.columns):
                del found[index]
        for index, heading in enumerate(table.header):
            key = _SYNONYMS.get(loosely(heading))
            if key and index not in found and all(role.key != key for role in found.values()):
                found[index] = Role(key)
        self._check_distinct(found, table)
        return {index: role for index, role in found.items() if role.key != "ignore"}

    def _role(self, heading: str, table: Table) -> Role | None:
        stated = [self._layout.columns[name] for name in _alike(heading, self._layout.columns)]
        name = stated[0] if stated else heading
        if stated and name == "ignore":
            return Role("ignore")
        meanings = self._meanings(name) if name else []
        if len(meanings) > 1:
            choices = " or ".join(f'--column "{heading}={role}"' for role in meanings)
            if not (stated and Role(name) in meanings):
                raise SchemalintError(f"the column `{heading}` is ambiguous; pass {choices}", *_at_header(table))
            return Role(name)
        if stated and not meanings:
            known = (*self._layout.holes, *self._layout.fields, *_KEYS[:6], "ignore")
            raise SchemalintError(f"--column {heading}: {unknown_name('role', name, known)}")
        return next(iter(meanings), None)

    def _check_distinct(self, found: dict[int, Role], table: Table) -> None:
        seen: dict[Role, int] = {}
        for index, role in found.items():
            is_whole = role.key in ("input", "output") and role.name
            other = next((i for i, one in found.items() if is_whole and one == Role(role.key)), None)
            if role.key == "input" and len(self._layout.holes) > 1:
                other = None
            if role.key != "ignore" and (first := seen.setdefault(role, index) if other is None else other) != index:
                both = f"the columns `{table.header[first]}` and `{table.header[index]}` both hold `{role.key}`"
                raise SchemalintError(f"{both}; rename one, or pass --column NAME=ignore", *_at_header(table))

    def require(self, key: str, roles: dict[int, Role], table: Table) -> None:
        if any(role.key == key for role in roles.values()):
            return
        headings = [heading for heading in table.header if heading]
        free = [heading for index, heading in enumerate(table.header) if heading and index not in roles] or headings
        holes = self._layout.holes if key == "input" else ()
        wanted = f"`{key}`" + (f" or after a hole of the prompt ({listing(holes)})" if holes else "")
        raise SchemalintError(
            f"no column is named {wanted}; the header is {listing([shown(one, 30) for one in headings])}. "
            f'Name one so, or say which it is, as in --column "{free[0][:30]}={key}"',
            *_at_header(table),
        )

    def remarks(self, roles: dict[int, Role], table: Table) -> Iterator[str]:
        """Name what is not read, since a misspelt heading would otherwise lose its labels in silence."""
        if table.title_rows:
            yield f"Skipped {count(table.title_rows, 'row')} above the header, which is on line {table.header_line}."
        unread = []
        for index, heading in enumerate(table.header):
            is_meant = _alike(heading, (*self._layout.columns, *_IGNORED)) or heading.startswith("x-")
            if index not in roles and not is_meant and any(cells[index] != "" for _, cells in table.rows):
                near = get_close_matches(heading, [*self._layout.fields, *self._layout.holes], n=1, cutoff=0.8)
                unread.append(
                    (f"`{heading}`" if heading else f"number {index + 1}") + "".join(f" (`{n}`?)" for n in near)
                )
        if unread:
            yield f"Columns that were not read: {listing(unread)}. --column NAME=FIELD makes one a label."

    def records(self, roles: dict[int, Role], table: Table) -> Iterator[tuple[int, dict[str, Json]]]:
        roles = {index: self._narrowed(role, roles, table, index) for index, role in roles.items()}
        readers = {index: self._reader(role, table, index) for index, role in roles.items()}
        for line, cells in table.rows:
            record: dict[str, Json] = {}
            for index, role in roles.items():
                # An empty hole is filled with nothing, and an empty output is one that does not parse.
                if (cell := cells[index]) == "" and role.key != "input" and role != Role("output"):
                    continue
                try:
                    value = _value(cell, role, readers[index]) if table.separator else cell
                except Unreadable as error:
                    cause = f"in the column `{table.header[index]}`, {shown(cell, 40)} {error}"
                    raise SchemalintError(cause, table.path, line) from None
                _put(record, role, value)
            yield line, record

    def _narrowed(self, role: Role, roles: dict[int, Role], table: Table, index: int) -> Role:
        """`expected` may hold the one field's value, and `input` the one hole's that no other column fills."""
        layout = self._layout
        if role == Role("expected") and len(layout.fields) == 1:
            is_whole = any(str(cells[index]).startswith("{") for _, cells in table.rows)
            return role if is_whole else Role("expected", next(iter(layout.fields)))
        filled = {one.name for one in roles.values() if one.key == "input" and one.name}
        if role == Role("input") and filled:
            unfilled = [hole for hole in layout.holes if hole not in filled]
            return Role("input", unfilled[0] if len(unfilled) == 1 else "input")
        return role

    def _reader(self, role: Role, table: Table, index: int) -> Cells:
        column = [cells[index] for _, cells in table.rows] if table.separator else []
        return Cells(self._layout.fields.get(role.name, ()), column, table.separator or "")


def _may_be_heading(text: str) -> bool:
    return not text.endswith((".", "?", "!", "\u3002")) and "\n" not in text and not re.search(r"\d{3}|@", text)


def _at_header(table: Table) -> tuple[str, int]:
    return table.path, table.header_line


def _value(text: str, role: Role, cells: Cells) -> Json:
    if role.key in ("expected", "output") and role.name:
        return cells.value(text)
    if role.key in _FLAGS:
        return truth(text)
    if role.key in _AMOUNTS:
        return number(text, cells.decimal_marks, whole=role.key.endswith("tokens"))
    if role.key == "expected" or (role.key == "absent" and text.startswith("[")):
        try:
            return parse_output(text)
        except ValueError:
            raise Unreadable("is not JSON; to label one field, name the column after it") from None
    if role.key == "absent":
        return [name.strip() for name in re.split(r"[,;|\n]", text) if name.strip()]
    return unrounded(text) if role.key == "id" else text


def _put(record: dict[str, Json], role: Role, value: Json) -> None:
    if not role.name:
        is_merged = role.key == "expected" and isinstance(value, dict)
        record[role.key] = record.get(role.key, {}) | value if is_merged else value
        return
    # Labels may have dotted keys, and an output may not.
    *steps, last = [role.key, *(role.name.split(".") if role.key == "output" else [role.name])]
    for step in steps:
        if not isinstance(record.get(step), dict):
            record[step] = {}
        record = record[step]
    record[last] = value
