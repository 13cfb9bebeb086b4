"""Any file of data as records in our own form, with remarks on whatever was left out."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from schemalint.cache import digest
from schemalint.contracts.records import read_records
from schemalint.errors import SchemalintError, unknown_name
from schemalint.records import replace
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.verify.data.columns import Columns, loosely
from schemalint.verify.data.exchanges import Exchange, Malformed, Said, decoded
from schemalint.verify.data.holes import as_input
from schemalint.verify.data.layout import Layout
from schemalint.verify.data.requests import exchange_in
from schemalint.verify.data.spans import spans_in
from schemalint.verify.data.tables import TABLE_SUFFIXES, Table, read_table, table_of_objects
from schemalint.verify.data.telemetry import exchange_of, one_span_each
from schemalint.wording import count, listing, shown

# What the file is wanted for: a case needs an input, and a record an output.
Need = Literal["input", "output"]

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_SUMMARIES = ("total", "totals", "grandtotal", "subtotal", "sum", "average", "mean", "count", "summe", "gesamt")
_FIGURE = re.compile(r"[\d\W]+")
_NO_CONTENT = "with no content (OpenTelemetry records it only when asked to)"


@dataclass
class Data:
    """Each value has its line. One that was in no format of others is as it was written."""

    lines: list[tuple[int, Json]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # Whether it is a log of calls, in which an input may come many times.
    is_log: bool = False


def read_data(tree: Tree, path: str, layout: Layout, need: Need) -> Data:
    if path.lower().endswith(_WORKBOOKS):
        raise SchemalintError("this is a workbook; save its sheet as CSV UTF-8", path)
    columns = Columns(layout)
    if _is_table(tree, path):
        table = read_table(tree.read_text(path), path, columns.is_known)
        remarks = []
        if need == "input" and (heading := columns.lone_heading(table)):
            table = replace(table, header=["input" if one == heading else one for one in table.header])
            remarks.append(f"The column {shown(heading, 40)} was read as the input.")
        data = _from_table(table, layout, need)
        return replace(data, remarks=[*remarks, *data.remarks])
    lines = list(read_records(tree, path))
    if lines and all(isinstance(value, dict) for _, value in lines) and _has_columns(lines, layout, need):
        return _from_table(table_of_objects(lines, path), layout, need)
    return _Log(path, layout, need).read(lines)


def _is_table(tree: Tree, path: str) -> bool:
    if path.lower().endswith(".txt"):
        start = tree.rough_text(path)
        return not start.lstrip().startswith(("{", "[", "/", '"')) and "\t" in start
    return path.lower().endswith(TABLE_SUFFIXES)


def _has_columns(lines: list[tuple[int, Json]], layout: Layout, need: Need) -> bool:
    """Whether objects are rows: the user mapped a key, or their keys are holes and they have no `input`."""
    keys = {loosely(key) for key in {key for _, value in lines for key in value}}
    if keys.intersection(map(loosely, layout.columns)):
        return True
    is_other_format = keys & {"input", "messages", "prompt", "request"} or (need == "output" and need not in keys)
    return not is_other_format and bool(keys.intersection(map(loosely, layout.holes)))


def _from_table(table: Table, layout: Layout, need: Need) -> Data:
    columns = Columns(layout)
    roles = columns.roles(table)
    headings = set(map(loosely, table.header))
    unused = [name for name in layout.columns if loosely(name) not in headings]
    # One --column may be for the cases and another for the outputs, so only a likely slip is refused.
    if unused and all(role.key != need for role in roles.values()):
        raise SchemalintError(f"--column: {unknown_name('column', unused[0], filter(None, table.header))}", table.path)
    columns.require(need, roles, table)
    data = Data(remarks=list(columns.remarks(roles, table)))
    for line, record in columns.records(roles, table):
        given = record.get("input")
        if need == "input" and not (any(one != "" for one in given.values()) if isinstance(given, dict) else given):
            raise SchemalintError("this row has no input; fill it in, or delete the row", table.path, line)
        data.lines.append((line, record))
    if table.separator and table.rows and _is_summary(table.rows[-1][1]):
        cause = "this row seems to sum up the others; delete it or, if it is a case, move it up"
        raise SchemalintError(cause, table.path, table.rows[-1][0])
    return data


def _is_summary(cells: list[Json]) -> bool:
    first, *others = filter(None, cells)
    return loosely(first) in _SUMMARIES and bool(others) and all(map(_FIGURE.fullmatch, others))


class _Log:
    """Reads JSON values, each of which may be in another format."""

    def __init__(self, path: str, layout: Layout, need: Need) -> None:
        self._path = path
        self._layout = layout
        self._need = need
        self._left_out = Counter[str]()

    def read(self, lines: list[tuple[int, Json]]) -> Data:
        data, calls, telemetry = Data(), [], []
        for line, value in lines:
            with self._at(line):
                may_be_logged = self._may_be_logged(value)
                if may_be_logged and (spans := spans_in(value)) is not None:
                    telemetry += [(line, span) for span in spans]
                elif may_be_logged and (exchange := self._exchange(value)):
                    calls.append((line, exchange))
                else:
                    data.lines.append((line, value))
        data.is_log = len(data.lines) < len(lines)
        for line, span in one_span_each(telemetry):
            with self._at(line):
                calls += [(line, exchange)] if (exchange := exchange_of(span)) else []
        for line, exchange in _joined(calls):
            with self._at(line):
                if reason := self._why_unusable(exchange):
                    self._left_out[reason] += 1
                else:
                    data.lines += [(line, record) for record in self._records(exchange)]
        data.lines.sort(key=lambda pair: pair[0])
        reasons = listing([f"{count(times, 'call')} {reason}" for reason, times in self._left_out.items()])
        if data.is_log and not data.lines:
            cause = f"it has {reasons}" if reasons else "no span has attributes under `gen_ai`"
            raise SchemalintError(f"no call in this log has an {self._need} to use: {cause}", self._path)
        data.remarks += [f"Left out of the log: {reasons}."] if reasons else []
        return data

    @contextmanager
    def _at(self, line: int) -> Iterator[None]:
        try:
            yield
        except Malformed as error:
            raise SchemalintError(str(error), self._path, line) from None

    def _may_be_logged(self, value: Json) -> bool:
        """A schema may have fields called `messages` or `prompt` too."""
        return isinstance(value, dict) and 2 * len(self._layout.top_level & value.keys()) <= len(value)

    def _exchange(self, value: dict[str, Json]) -> Exchange | None:
        return None if "input" in value and self._shared(value.get("output")) else exchange_in(value)

    def _why_unusable(self, exchange: Exchange) -> str | None:
        own = self._layout.top_level
        if exchange.unknown_operation is not None:
            return f"of the unknown operation {shown(exchange.unknown_operation, 30)}"
        if exchange.asked_for and "$" not in own and not _is_alike(exchange.asked_for, own):
            return "for another schema"
        if self._need == "output" and exchange.failed:
            return "that failed"
        if not (exchange.messages or exchange.replies or exchange.failed):
            return _NO_CONTENT
        if self._need == "output":
            return None if exchange.replies else "with no response"
        if exchange.has_media:
            return "with an image, a sound or a file"
        turns = exchange.conversation
        return None if turns and turns[-1]["role"] == "user" else "with no message from the user"

    def _records(self, exchange: Exchange) -> Iterator[dict[str, Json]]:
        record = {"id": exchange.id, **exchange.extras}
        turns = exchange.conversation
        if exchange.has_media:
            # Its text is not the whole input, so only its identity is kept.
            record["id"] = exchange.id or digest(json.dumps(exchange.messages[-1]))[:12]
        elif turns and turns[-1]["role"] == "user":
            record["input"] = as_input(turns, self._layout.prompts)
        if not exchange.replies:
            yield record
        for reply in exchange.replies:
            yield record | {"output": self._answer(reply), "truncated": reply.is_cut, "refused": reply.is_refused}

    def _answer(self, reply: Said) -> str:
        """Of a reply's text and its calls of tools, the one that is most like the schema."""
        return reply.refusal or max((*reply.calls, reply.text), key=self._shared)

    def _shared(self, output: Json) -> int:
        value = decoded(output)
        return len(self._layout.top_level & value.keys()) if isinstance(value, dict) else 0


def _is_alike(asked_for: set[str], own: set[str]) -> bool:
    """A version may add, drop or rename fields. Another schema may share one, such as `reasoning`."""
    return 2 * len(asked_for & own) >= min(len(asked_for), len(own))


def _joined(calls: list[tuple[int, Exchange]]) -> Iterator[tuple[int, Exchange]]:
    """A batch has requests and results on lines of their own, tied by an id."""
    requests = {one.id: one for _, one in calls if one.id and one.messages and not one.replies}
    answered = {one.id for _, one in calls if not one.messages}
    for line, exchange in calls:
        if not exchange.messages and (request := requests.get(exchange.id or "")):
            exchange.messages, exchange.asked_for = request.messages, request.asked_for
            yield line, exchange
        elif exchange.id not in answered or requests.get(exchange.id or "") is not exchange:
            yield line, exchange
