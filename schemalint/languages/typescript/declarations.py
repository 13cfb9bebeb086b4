"""The values of variables, parameters, enums and class members."""

from collections.abc import Callable

from schemalint.languages.typescript.modules import Modules
from schemalint.languages.typescript.scopes import Scopes, parameters
from schemalint.languages.typescript.syntax import CLASSES, FUNCTIONS, PARAMETERS, Call, Syntax
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Array,
    Choice,
    Constant,
    Frame,
    Lazy,
    Namespace,
    Opaque,
    Record,
    Value,
    constant,
)

_MUTATORS = frozenset({"push", "unshift", "splice", "pop", "shift", "sort", "reverse"})


def _mutates(use: Syntax) -> bool:
    """Whether a mention of an object or array changes what it holds."""
    use = use.outer
    if call := Call.taking(use):
        return call.callee.text == "Object.assign" and call.arguments[0] is use
    member = use.under("member_expression", "object") or use.under("subscript_expression", "object")
    if not member or not member.parent:
        return False
    is_deleted = member.parent.field_text("operator") == "delete"
    return (
        is_deleted or bool(member.under("assignment_expression", "left")) or member.field_text("property") in _MUTATORS
    )


def is_changed_by(use: Syntax) -> bool:
    assignment = use.under("assignment_expression", "left") or use.under("augmented_assignment_expression", "left")
    return assignment is not None or _mutates(use)


class Declarations:
    def __init__(self, scopes: Scopes, modules: Modules, later: Callable[[Syntax, Frame | None], Lazy]) -> None:
        self._scopes = scopes
        self._modules = modules
        self._later = later
        self._globals: dict[Syntax, Lazy] = {}
        self._members: dict[tuple[Syntax, str, Frame | None], Lazy] = {}

    def variable(self, use: Syntax, frame: Frame | None) -> Value:
        """Each variable has one value to a call, so that a schema which refers to itself meets the same object."""
        declared = self._scopes.declaration(use)
        if declared is None:
            return Opaque(use)
        while frame and (not frame.function.contains(declared) or frame.function.field("name") is declared):
            frame = frame.parent
        variables = frame.variables if frame else self._globals
        if declared not in variables:
            variables[declared] = Lazy(use, lambda: self._with_changes(declared, frame))
        return variables[declared].value

    def _with_changes(self, declared: Syntax, frame: Frame | None) -> Value:
        if imported := self._modules.imported(declared):
            return imported
        value = self._bound(declared, frame)
        declarator = declared.under("variable_declarator")
        is_constant = declarator and declarator.parent and declarator.parent.has_token("const")
        if is_constant and not isinstance(value, Record | Array):
            return value
        uses = self._scopes.uses(declared)
        if isinstance(value, Record | Array) and (change := next(filter(_mutates, uses), None)):
            gap = Opaque(change.outer.parent.parent or change if change.outer.parent else change)
            value = Record(value.entries, value.site, (*value.gaps, gap)) if isinstance(value, Record) else gap
        later = [self._assigned(use, frame) for use in uses]
        assigned = [each for each in later if each]
        return Choice.of(declared, assigned if value is UNDEFINED and assigned else [value, *assigned])

    def _assigned(self, target: Syntax, frame: Frame | None) -> Value | None:
        if (assignment := target.under("assignment_expression", "left")) and (value := assignment.field("right")):
            return self._later(value, frame).value
        update = target.under("augmented_assignment_expression", "left") or target.under("update_expression")
        return Opaque(update) if update else None

    def _bound(self, pattern: Syntax, frame: Frame | None) -> Value:
        """The value that a name, or a pattern around it, is first given."""
        holder = pattern.parent
        if holder is None:
            return Opaque(pattern)
        if holder.kind == "variable_declarator":
            return self._or_default(UNDEFINED, holder.field("value"), frame)
        if holder.kind in PARAMETERS:
            return self._or_default(self._argument(holder, frame), holder.field("value"), frame)
        if holder.kind in ("assignment_pattern", "object_assignment_pattern"):
            return self._or_default(self._bound(holder, frame), holder.field("right"), frame)
        if holder.field("parameter") is pattern:
            return self._argument(pattern, frame)
        if holder.kind in FUNCTIONS | CLASSES:
            return self._later(holder, frame).value
        if holder.kind == "enum_declaration":
            return self._enum(holder, frame)
        if holder.kind == "internal_module" and (body := holder.field("body")):
            names = self._scopes.table(body)
            return Namespace(holder, lambda name: self.variable(names[name], None) if name in names else None)
        return self._destructured(pattern, holder, frame)

    def _destructured(self, pattern: Syntax, holder: Syntax, frame: Frame | None) -> Value:
        if holder.kind == "pair_pattern" and holder.parent:
            return self._bound(holder.parent, frame).member(holder.children[0].key, pattern)
        if holder.kind == "object_pattern":
            return self._bound(holder, frame).member((pattern.field("left") or pattern).text, pattern)
        if holder.kind == "array_pattern":
            return self._bound(holder, frame).member(str(place_in(pattern)), pattern)
        if holder.kind == "rest_pattern" and (whole := holder.under("object_pattern")):
            value = self._bound(whole, frame)
            if not isinstance(value, Record):
                return value
            taken = {taken_key(child) for child in whole.children}
            return Record({key: entry for key, entry in value.entries.items() if key not in taken}, None, value.gaps)
        if holder.kind == "for_in_statement" and holder.has_token("of") and (source := holder.field("right")):
            items = self._later(source, frame).value
            return (
                Choice.of(pattern, (item.value for item in items.items))
                if isinstance(items, Array)
                else Opaque(pattern)
            )
        return Opaque(pattern)

    def _or_default(self, value: Value, default: Syntax | None, frame: Frame | None) -> Value:
        return self._later(default, frame).value if default and value is UNDEFINED else value

    def _argument(self, parameter: Syntax, frame: Frame | None) -> Value:
        function = parameter.enclosing(FUNCTIONS)
        while frame and frame.function is not function:
            frame = frame.parent
        if not function or not frame or parameter not in parameters(function):
            return Opaque(parameter.field("pattern") or parameter, function)
        index = parameters(function).index(parameter)
        if spread := next((each for each in frame.arguments[: index + 1] if each.site.kind == "spread_element"), None):
            return Opaque(spread.site)
        return frame.arguments[index].value if index < len(frame.arguments) else UNDEFINED

    def _enum(self, declaration: Syntax, frame: Frame | None) -> Value:
        body = declaration.children[-1]
        entries: dict[str, Lazy] = {}
        previous: Value = Constant(-1)
        for member in body.children:
            if given := member.field("value"):
                previous = self._later(given, frame).value
            else:
                count = constant(previous)
                previous = Constant(count + 1) if isinstance(count, int) else Opaque(member)
            key = member.field("name") or member
            entries[key.key] = Lazy.of(key, previous)
        return Record(entries, body)

    def member(self, definition: Syntax, key: Syntax, frame: Frame | None) -> Lazy:
        """A property, method or getter of an object or a class."""
        value = self._later(definition.field("value") or definition, frame)
        if definition.kind == "method_definition" and definition.has_token("get"):
            return Lazy(key, lambda: value.value.call((), definition))
        return Lazy(key, lambda: value.value)

    def instance(self, node: Syntax, frame: Frame | None) -> Value:
        """A class, which stands for its instances too, or the one that `this` is in."""
        home = node if node.kind in CLASSES else node.enclosing(CLASSES)
        # Only a call of the constructor tells one instance from another.
        while frame and frame.function.field_text("name") != "constructor":
            frame = frame.parent
        return Namespace(home, lambda name: self._class_member(home, name, frame)) if home else Opaque(node)

    def _class_member(self, home: Syntax, name: str, frame: Frame | None) -> Value | None:
        key = (home, name, frame)
        if key not in self._members:
            self._members[key] = Lazy(home, lambda: self._find_member(home, name, frame) or UNDEFINED)
        found = self._members[key].value
        return None if found is UNDEFINED else found

    def _find_member(self, home: Syntax, name: str, frame: Frame | None) -> Value | None:
        own = (use for use in home.script.occurrences(name, home) if use.enclosing(CLASSES) is home)
        if found := [value for use in own if (value := self._defined_at(use, frame))]:
            return Choice.of(home, found)
        clauses = [clause for child in home.children if child.kind == "class_heritage" for clause in child.children]
        base = next(filter(None, (clause.field("value") for clause in clauses)), None)
        return self._later(base, None).value.find(name, base) if base else None

    def _defined_at(self, use: Syntax, frame: Frame | None) -> Value | None:
        holder = use.parent or use
        if holder.under("class_body") and (holder.field("value") or holder.kind == "method_definition"):
            return self.member(holder, use, None).value if holder.field("name") is use else None
        if holder.kind in PARAMETERS and (holder.has_token("accessibility_modifier") or holder.has_token("readonly")):
            return self._bound(use, frame)
        return self._assigned(holder, frame) if holder.field_text("object") == "this" else None


def place_in(element: Syntax) -> int:
    """The index of an element of an array or array pattern, counting holes."""
    siblings = element.parent.tokens if element.parent else []
    return sum(token.kind == "," and token.start < element.start for token in siblings)


def taken_key(entry: Syntax) -> str:
    """The property that one entry of an object pattern takes."""
    return (entry.field("key") or entry.field("left") or entry).key
