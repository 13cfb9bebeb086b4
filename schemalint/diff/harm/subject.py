"""One change with what surrounds it: its field, its calls, and where their output goes."""

from functools import cached_property

from msgspec import Struct

from schemalint.calls.model import ModelCall
from schemalint.consumers.model import Converter, Exit, Loads
from schemalint.diff.harm.conversion import takes_old_values
from schemalint.diff.harm.prompts import sent_by
from schemalint.diff.harm.search import Sought
from schemalint.diff.harm.tools import names_of
from schemalint.diff.kinds import GONE_FIELD, Kind
from schemalint.diff.model import Change
from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Location, Schema


class Subject(Struct, dict=True):
    """`project` holds the new code, and `earlier` the old, if there is any."""

    change: Change
    old: Schema
    new: Schema | None
    project: Project
    earlier: Project | None

    @property
    def old_pointer(self) -> str:
        return self.change.carriers[0][0] if self.change.carriers else ""

    @property
    def new_pointer(self) -> str:
        """Of the field or, if that is gone, of what held it."""
        if self.change.kind is Kind.FIELD_REMOVED:
            holder = self.old_pointer.rpartition("/properties/")[0]
            return holder if self.new and self.new.outline.at(holder) else ""
        return self.change.carriers[0][1] if self.change.carriers else self.change.pointer

    @property
    def names(self) -> list[str]:
        """What code calls the field, now and before."""
        now = self.new and self.change.kind is not Kind.FIELD_REMOVED and self.new.field_name(self.new_pointer)
        return list(dict.fromkeys(name for name in (now, self.old.field_name(self.old_pointer)) if name))

    @cached_property
    def calls(self) -> list[ModelCall]:
        return list(self.change.calls) or (self.project.calls_of(self.new) if self.new else [])

    @cached_property
    def loads(self) -> list[Loads]:
        return self.project.loads(self.new, self.new_pointer) if self.new else []

    @cached_property
    def converters(self) -> list[Converter]:
        return [converter for one in self.loads for converter in one.converters(self.names)]

    @cached_property
    def converter(self) -> Converter | None:
        """The one that takes every old value, if any does."""
        name = self.names[0] if self.names else ""
        return next((one for one in self.converters if takes_old_values(one, self.change, name)), None)

    def converts_at(self, place: Location) -> bool:
        return any(one.runs_first and one.holds(place) for one in self.converters)

    @property
    def may_be_unread(self) -> bool:
        """Whether a field that seems gone was held by an object of which some fields can no longer be read."""
        if self.change.kind is not Kind.FIELD_REMOVED or not self.new:
            return False
        was_unread = self.old_pointer.rpartition("/properties/")[0] in self.old.unknown_shapes
        return self.new_pointer in self.new.unknown_shapes and not was_unread

    @property
    def is_kept_in_code(self) -> bool:
        """Whether a field that is gone from the output is still an attribute, as it is under a new alias."""
        name = self.old.field_name(self.old_pointer)
        return bool(self.change.kind in GONE_FIELD and name and any(one.declares(name) for one in self.loads))

    @cached_property
    def tools(self) -> set[str]:
        """The names that it was called by, if it is a tool."""
        return names_of(self.old, (self.earlier or self.project).tree)

    @cached_property
    def sought(self) -> Sought | None:
        field = self.old.outline.field_at(self.old_pointer)
        if field is None:
            return None
        steps = self.change.field.replace("[]", "").split(".")
        callers = (call.id.partition("::")[2].partition("#")[0].rpartition(".")[2] for call in self.calls)
        owners = {self.old.short_name, self.old.owner(self.old_pointer) or "", *steps[-2:-1], *callers}
        siblings = frozenset(one.name for one in field.owner.fields) - {field.name}
        successor = str(self.change.new) if self.change.kind is Kind.FIELD_RENAMED else ""
        sought = Sought(field.name, self.old.path, siblings, frozenset(owners - {"", "<module>"}), successor)
        if len(steps) > 1 or not any(one.route.mode == "tool" for one in self.old.sends):
            return sought
        paths = {call.location.path for call in self.calls}
        senders = frozenset(path for path in paths if not self._sends_namesake(path, field.name))
        return replace(sought, tools=frozenset(self.tools), senders=senders)

    def _sends_namesake(self, path: str, name: str) -> bool:
        schemas = (one for call in self.project.discover([path]).calls for one in sent_by(call, self.project))
        others = (one for one in schemas if not self.new or one.id != self.new.id)
        return any(field.name == name for one in others for field in one.outline.root.fields)

    def carries(self, exit: Exit) -> bool:
        """Whether what leaves at an exit holds the field, or lies within it."""
        keys = [key for key in exit.portion.keys if key != "[]"]
        steps = [step for step in self.change.field.replace("[]", "").split(".") if step not in ("", "*")]
        is_own = exit.portion.schema in ("", self.old.id, self.new.id if self.new else "")
        return is_own and keys[: len(steps)] == steps[: len(keys)]

    @cached_property
    def exits(self) -> list[Exit]:
        return [one for call in self.calls for one in self.project.consumers(call).exits if self.carries(one)]

    @cached_property
    def fed(self) -> list[ModelCall]:
        """The calls into whose prompts the field is written. One that is gone is traced in the old code."""
        exits = list(self.exits)
        if self.earlier and self.change.kind in GONE_FIELD:
            before = (one for call in self.earlier.calls_of(self.old) for one in self.earlier.consumers(call).exits)
            exits += filter(self.carries, before)
        ids = {one.call for one in exits if one.kind == "fed"}
        return [call for call in self.project.calls if call.id in ids] if ids else []

    @property
    def fields(self) -> list[Sought]:
        """The top fields of the output, and the one that changed."""
        schema = self.new or self.old
        names = frozenset(field.name for field in schema.outline.root.fields)
        owners = self.sought.owners if self.sought else frozenset({schema.short_name})
        top = [Sought(name, schema.path, names - {name}, owners) for name in sorted(names)]
        own = self.sought and replace(self.sought, name=self.sought.successor or self.sought.name, successor="")
        return [*filter(None, [own]), *top]
