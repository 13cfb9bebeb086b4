"""The flows of a TypeScript or JavaScript file. A name is one variable throughout its file."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence

from schemalint.languages.typescript.syntax import CALLS, FUNCTIONS, Call, Script, Syntax
from schemalint.lint.fixes.order.flows import Flows, Move, Shared, Sight, Source, as_declared, document_named, then
from schemalint.lint.fixes.order.nesting import PARSE, QUOTE, UNWRAP, WRAP, under
from schemalint.schema import Location

_ORDERED = frozenset({"entries", "getOwnPropertyNames", "keys", "ownKeys", "values"})
_ORDERED_HELPERS = frozenset({"json_to_sheet", "keyof", "toPairs", "unparse"})
# What follows one of these, or is wrapped round it, when the order makes no difference.
_ORDERLESS_METHODS = frozenset({"every", "includes", "length", "some", "sort", "toSorted"})
_ORDERLESS_CALLS = frozenset({"Object.fromEntries", "Set"})
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "type_identifier")
_MUTATORS = frozenset({"add", "clear", "delete", "next", "pop", "push", "random", "set", "shift", "splice", "unshift"})
_DECLARED = {"assignment_expression": "left", "type_alias_declaration": "name", "variable_declarator": "name"}
_CHANGES = ("assignment_expression", "augmented_assignment_expression", "update_expression")


def _walk(root: Syntax) -> Iterator[Syntax]:
    found = [root]
    for node in found:
        found += node.children
        yield node


class ScriptFlows(Flows):
    def __init__(self, script: Script) -> None:
        super().__init__(script.path)
        self.exports.add(_stem(script.path))
        self._script = script
        self.definitions: dict[str, list[Syntax]] = {}
        self._value(script.root)

    def entry_at(self, location: Location) -> Syntax | None:
        """The entry of an object literal that a field's key starts."""
        *above, line = self._script.text.split("\n", location.line)[: location.line]
        start = len("\n".join([*above, line[: location.column - 1]]).encode())
        key = self._script.root.descendant(start, start + 1)
        return next((node for node in (key, *key.ancestors()) if node.under("object")), None)

    def _bind(self, pattern: Syntax | None, sources: list[Source]) -> None:
        if pattern is None:
            return
        if pattern.kind in _NAMES:
            is_member = pattern.kind == "shorthand_property_identifier_pattern"
            self.add(then(sources, pattern.text) if is_member else sources, (self.path, pattern.text))
        elif pattern.kind == "member_expression" and pattern.field_text("object") != "this":
            self._bind(pattern.field("object"), then(sources, under(pattern.field_text("property"))))
        elif pattern.kind == "member_expression":
            self.add(sources, Shared("member", pattern.field_text("property")))
        elif key := pattern.field("key"):
            self._bind(pattern.field("value"), then(sources, key.key))
        else:
            for part in pattern.children:
                self._bind(part, then(sources, UNWRAP) if pattern.kind == "array_pattern" else sources)

    def _declare(self, name: Syntax | None, node: Syntax, sources: list[Source]) -> None:
        self._bind(name, sources)
        if name:
            self.definitions.setdefault(name.text, []).append(node)
        if name and any(one and one.under("export_statement") for one in (node, node.parent)):
            self.exports.add(name.text)
            self.add([Source((self.path, name.text))], Shared("export", name.text))

    def _value(self, node: Syntax | None) -> list[Source]:
        if node is None:
            return []
        if node.kind == "shorthand_property_identifier":
            return [Source((self.path, node.text), (under(node.text),))]
        if node.kind in _NAMES:
            return [Source((self.path, node.text))]
        if node.kind in FUNCTIONS:
            return self._function(node)
        if node.kind in CALLS and (call := Call.at(node)):
            return self._call(call)
        match node.kind:
            case "string" | "string_fragment":
                return document_named(node.key)
            case "member_expression":
                name, holder = node.field_text("property"), node.field("object")
                shared = Shared("export" if node.field_text("object") in self.imports else "member", name)
                return [*then(self._value(holder), name), Source(shared)]
            case "import_statement":
                return self._import(node)
            case "for_in_statement":
                sources = self._value(node.field("right"))
                if node.has_token("in"):
                    self._sight(sources, node, "`for ... in` takes the fields in order")
                self._bind(node.field("left"), then(sources, UNWRAP))
                self._value(node.field("body"))
                return []
        return self._compound(node, [source for part in self._parts(node) for source in self._value(part)])

    def _parts(self, node: Syntax) -> list[Syntax]:
        declared = node.field(_DECLARED[node.kind]) if node.kind in _DECLARED else None
        return [part for part in node.children if part is not declared]

    def _compound(self, node: Syntax, sources: list[Source]) -> list[Source]:
        match node.kind:
            case "variable_declarator" | "type_alias_declaration" | "interface_declaration":
                self._declare(node.field("name"), node, sources)
            case "class_declaration":
                self.exports.add(node.field_text("name"))
            case "pair" | "property_signature":
                return then(sources, under(node.children[0].key))
            case "template_string":
                return then(sources, QUOTE)
            case "array" | "array_type":
                return then(sources, WRAP)
            case "subscript_expression":
                return then(sources, UNWRAP)
            case "public_field_definition":
                self.add(sources, Shared("member", node.field_text("name")))
            case "assignment_expression":
                self._bind(node.field("left"), sources)
            case "export_specifier":
                self.exports.add(node.children[-1].text)
                self.add(self._exported(node.field_text("name")), Shared("export", node.children[-1].text))
            case "export_statement" if node.has_token("default"):
                self.add(sources, Shared("export", _stem(self.path)))
            case "return_statement" | "yield_expression":
                self.add(sources, (node.enclosing(FUNCTIONS), "return"), "out")
            case "object":
                # A tool's `execute` is called with what its neighbour, the schema, describes.
                self._feed([entry.field("value") or entry for entry in node.children], sources)
                return [Source(node), *sources]
        return [] if node.kind.endswith(("statement", "declaration", "statement_block", "class_body")) else sources

    def _exported(self, name: str) -> list[Source]:
        return [Source((self.path, name)), Source(Shared("export", name))]

    def _import(self, node: Syntax) -> list[Source]:
        module = node.field_text("source").strip("\"'")
        for part in _walk(node):
            if part.kind == "identifier" and part.parent:
                original = part.parent.field_text("name") or _stem(module)
                self.imports[part.text] = original
                self._bind(part, [Source(Shared("export", original)), *document_named(module)])
        return []

    def _function(self, node: Syntax) -> list[Source]:
        named = node.field("name") or (node.parent and (node.parent.field("name") or node.parent.field("key")))
        name = named.text if named else ""
        for slot, parameter in enumerate(_parameters(node)):
            declared = self._value(parameter.field("type")) + self._value(parameter.field("value"))
            passed = as_declared([Source(Shared("parameter", name, slot))], parameter.field_text("type"))
            self._bind(parameter.field("pattern") or parameter, passed + declared)
        result: Hashable = (node, "result")
        returned = as_declared(
            [Source((node, "return")), *self._value(node.field("body"))], node.field_text("return_type")
        )
        self.add(returned + self._value(node.field("return_type")), result, "out")
        if node.kind == "method_definition":
            self.add([Source(result)], Shared("member", name))
        elif node.field("name"):
            self._declare(node.field("name"), node, [Source(result)])
        return [Source(result)]

    def _feed(self, callbacks: Sequence[Syntax], sources: list[Source]) -> None:
        for callback in callbacks:
            for parameter in _parameters(callback)[:1] if callback.kind in FUNCTIONS else ():
                self._bind(parameter.field("pattern") or parameter, then(sources, UNWRAP))

    def _call(self, call: Call) -> list[Source]:
        holder, name = call.receiver, self.imports.get(call.name, call.name)
        subject = self._value(call.callee)
        if holder:
            # The name of a method is no member of the value.
            subject = [Source(place, steps[:-1]) for place, steps in subject]
        given = self._value(call.syntax.field("type_arguments"))
        for slot, argument in enumerate(call.arguments):
            self.add(sources := self._value(argument), Shared("parameter", name, slot), "in")
            given += sources
        # One place stands for them all, or a long chain of calls would copy its sources at each link.
        self.add(subject, (call.syntax, "subject"))
        self.add(given, (call.syntax, "given"))
        subject, given = [Source((call.syntax, "subject"))], [Source((call.syntax, "given"))]
        self._feed(call.arguments, subject + given)
        if name in ("flatMap", "forEach", "map", "then") and call.arguments and call.arguments[0].kind == "identifier":
            self.add(then(subject, UNWRAP), Shared("parameter", call.arguments[0].text, 0), "in")
        if name in ("add", "push", "set", "unshift"):
            self._bind(holder, then(given, WRAP))
        is_hashed = name == "update" and holder and "createH" in holder.text
        is_listed = name in _ORDERED and holder and holder.text in ("Object", "Reflect")
        if (is_listed or is_hashed or name in _ORDERED_HELPERS) and not _ignores_order(call.syntax):
            self._sight(subject + given, call.syntax, f"`{name}` takes the fields in order")
        if name in ("at", "find", "get", "pop", "shift"):
            return then(subject + given, UNWRAP)
        if name == "array":
            return then(subject + given, WRAP)
        return then(given, PARSE) if name == "parse" and holder and holder.text == "JSON" else subject + given

    def _sight(self, sources: list[Source], node: Syntax, what: str) -> None:
        self.add(sources, Sight(self.path, node.location.line, what))


def _parameters(function: Syntax) -> list[Syntax]:
    holder = function.field("parameters")
    return holder.children if holder else list(filter(None, [function.field("parameter")]))


def _stem(module: str) -> str:
    """What a default export goes by."""
    return re.sub(r"(?:/index)?(?:\.\w+)?$", "", module).rpartition("/")[2]


def _ignores_order(call: Syntax) -> bool:
    member = call.outer.under("member_expression", "object")
    if member and member.field_text("property") in ("filter", "map") and (onward := Call.of(member)):
        takes_index = any(len(_parameters(callback)) > 1 for callback in onward.arguments)
        return not takes_index and _ignores_order(onward.syntax)
    taker = Call.taking(call)
    return bool(
        (member and member.field_text("property") in _ORDERLESS_METHODS)
        or (taker and taker.callee.text in _ORDERLESS_CALLS)
    )


def callback_sight(
    move: Move, file: ScriptFlows, entry: Syntax, files_with: Callable[[str], Sequence[ScriptFlows]]
) -> Sight | None:
    """Zod runs refinements, transforms and defaults field by field, so one can leave something for the next."""
    earlier = [one for one in (entry.parent or entry).children if one.start < entry.start]
    keys = [(one.field("key") or one.field("name") or one).key for one in earlier]
    passed = earlier[keys.index(move.passed[0]) if move.passed[0] in keys else 0 :]
    sides = [_reach(file, roots, files_with) for roots in ([entry], passed)]
    if not all(any(node.kind in FUNCTIONS or _changes_state(node) for node in side) for side in sides):
        return None
    writer = next((node for side in sides for node in side if _changes_state(node)), None)
    what = "the code of one field changes what that of another may read"
    return Sight(writer.script.path, writer.location.line, what) if writer else None


def _changes_state(node: Syntax) -> bool:
    call = Call.at(node)
    is_mutation = call and call.name in _MUTATORS and call.receiver and call.receiver.text != "z"
    return node.kind in _CHANGES or bool(is_mutation)


def _reach(file: ScriptFlows, roots: list[Syntax], files_with: Callable[[str], Sequence[ScriptFlows]]) -> list[Syntax]:
    """Every node of some code, and of the definitions that it names."""
    found, seen, nodes = [(file, root) for root in roots], set(roots), []
    for home, root in found:
        for node in _walk(root):
            nodes.append(node)
            name = home.imports.get(node.text, node.text) if node.kind in _NAMES else ""
            for other in files_with(name) if name and node.text in home.imports else [home]:
                found += [(other, one) for one in other.definitions.get(name, ()) if one not in seen]
                seen.update(other.definitions.get(name, ()))
    return nodes
