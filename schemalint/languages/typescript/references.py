"""Where a function or a constant is used, across the project."""

import re
from collections.abc import Hashable

from msgspec import Struct, field

from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.mentions import identity, mentions_of
from schemalint.languages.typescript.syntax import CLASSES, FUNCTIONS, Call, Extent, Script, Syntax
from schemalint.languages.typescript.values import External, Function, Opaque

# Components in these frameworks' own file formats import scripts, and are not read.
_UNREAD_IMPORTERS = ("vue", "nuxt", "svelte", "astro")
_STAR = re.compile(r"""\*\s*(?:as\s+\w+\s+)?from\s*["']([^"'\n]+)""")
_SUPER = re.compile(rb"super(?=\()")
_MEMBER_HOLDERS = frozenset({"object", "class_body", "statement_block"})
_WRAPPED_HOLDERS = frozenset({"variable_declarator", "public_field_definition", "export_statement", "arguments"})
_MANY_FILES = 20
_TYPE_QUERY = frozenset({"type_query"})


class Uses(Struct):
    """`possible` call the right name on an object that could not be traced. `is_traced`: no other is in sight."""

    certain: list[Syntax] = field(default_factory=list)
    possible: list[Extent] = field(default_factory=list)
    is_traced: bool = True
    # The exports on the way, which may have users that are out of sight.
    exports: list[tuple[Script, str]] = field(default_factory=list)

    def add(self, other: "Uses") -> None:
        self.certain += other.certain
        self.possible += other.possible
        self.is_traced &= other.is_traced
        self.exports += other.exports


def returning(expression: Syntax) -> Syntax | None:
    """The function that returns an expression."""
    expression = expression.outer
    is_result = expression.under("return_statement") or expression.under("arrow_function", "body")
    return expression.enclosing(FUNCTIONS) if is_result else None


class References:
    def __init__(self, evaluator: Evaluator) -> None:
        self._files = evaluator.files
        self.evaluator = evaluator
        self._packages = evaluator.modules.packages
        self._callers: dict[Syntax, Uses] = {}

    def callers(self, function: Syntax) -> Uses:
        """The calls of a function, or the `new` expressions for a constructor."""
        if function not in self._callers:
            self._callers[function] = Uses(is_traced=False)
            owner = function.enclosing(CLASSES) if function.field_text("name") == "constructor" else None
            self._callers[function] = self._calls_of(owner or function, owner or function, set())
        return self._callers[function]

    def is_complete(self, uses: Uses) -> bool:
        """Whether there are no other uses. This reads much of the project, so ask only if the answer matters."""
        return uses.is_traced and all(self._has_no_hidden_users(*export) for export in dict.fromkeys(uses.exports))

    def is_common(self, declaration: Syntax) -> bool:
        """Whether so many files spell a name that a search would read much of the project."""
        if declaration.field_text("name") == "constructor":
            declaration = declaration.enclosing(CLASSES) or declaration
        holder = declaration if declaration.field("name") else declaration.outer.parent or declaration
        return len(self._files.paths_with(holder.field_text("name") or holder.field_text("key"))) > _MANY_FILES

    def _calls_of(self, expression: Syntax, function: Hashable, seen: set[Syntax]) -> Uses:
        """Follow an expression whose value is the function to where it is called."""
        if expression in seen:
            return Uses()
        seen.add(expression)
        if call := Call.of(expression):
            return Uses([call.syntax])
        if expression.under("extends_clause") and (subclass := expression.enclosing(CLASSES)):
            keywords = subclass.script.search(_SUPER, subclass)
            return Uses([call.syntax for word in keywords if (call := Call.of(word))], is_traced=False)
        if (wrapped := self._wrapped(expression, seen)) is not None:
            return wrapped
        factory = returning(expression)
        uses = self.callers(factory) if factory else self.of_value(expression, function)
        found = Uses([], [] if factory else [*uses.possible], uses.is_traced, [*uses.exports])
        for use in uses.certain:
            if not use.enclosing(_TYPE_QUERY):
                found.add(self._calls_of(use, function, seen))
        return found

    def _wrapped(self, expression: Syntax, seen: set[Syntax]) -> Uses | None:
        """The calls of `const traced = trace(function)`, which is taken to pass its arguments on."""
        call = Call.taking(expression)
        holder = call.syntax.outer.parent if call else None
        if not call or not holder or holder.kind not in _WRAPPED_HOLDERS:
            return None
        name = holder.field("name")
        made = self.evaluator.value(name if name and name.kind == "identifier" else call.syntax)
        if not isinstance(made, External | Function | Opaque) or call.syntax.outer.kind == "await_expression":
            return None
        uses = self._calls_of(call.syntax, identity(made), seen)
        return Uses(uses.certain, uses.possible, is_traced=False)

    def of_value(self, expression: Syntax, value: Hashable) -> Uses:
        """The uses of whichever variable, property or export holds an expression."""
        outer = expression.outer
        holder = outer.parent if outer.parent and outer.parent.field("value") is outer else expression
        name = holder.field("name") or holder.field("key")
        if outer.parent and outer.parent.has_token("default"):
            uses = self._exported("default", value, expression.script)
            uses.add(self._of_variable(name, value) if name else Uses())
            return uses
        if name and name.kind in ("identifier", "type_identifier") and holder.kind != "function_expression":
            return self._of_variable(name, value)
        if name and name.kind.endswith("_pattern"):
            return Uses(is_traced=False)
        assignment = outer.under("assignment_expression", "right")
        target = assignment and assignment.field("left")
        if name := name or (target and target.field("property")):
            return self._of_member(name, value)
        is_shorthand = expression.kind == "shorthand_property_identifier"
        return self._of_member(expression, value) if is_shorthand else Uses(is_traced=False)

    def _of_member(self, name: Syntax, value: Hashable) -> Uses:
        literal = name.enclosing(_MEMBER_HOLDERS)
        if literal and literal.kind == "object" and Call.taking(literal):
            return Uses(is_traced=False)
        uses = self._exported(name.key, value, name.script)
        # Any code that is handed the object can call a method of it, unless the method is private.
        modifiers = name.parent.text[: name.start - name.parent.start] if name.parent else ""
        uses.is_traced &= "private" in modifiers or name.text.startswith("#")
        return uses

    def _of_variable(self, declared: Syntax, value: Hashable) -> Uses:
        mentions = scopes.uses(declared)
        uses = Uses([use for use in mentions if not scopes.is_export(use)])
        if scopes.is_exported(declared):
            for name in dict.fromkeys(
                [declared.text, *(_export_name(use) for use in mentions if scopes.is_export(use))]
            ):
                uses.add(self._exported(name, value, declared.script))
        return uses

    def _exported(self, name: str, value: Hashable, home: Script, depth: int = 0) -> Uses:
        found = mentions_of(name, home, self.evaluator)
        possible = [call for each in found for call in each.possible]
        uses = Uses([], possible, not any(each.has_unknown for each in found), [(home, name)])
        for mention in (mention for each in found for mention in each.of(value, self.evaluator)):
            if specifier := mention.under("export_specifier"):
                uses.is_traced &= not self._packages.is_published_entry(mention.script.path)
                if (alias := specifier.children[-1].key) != name and depth < 5:
                    uses.add(self._exported(alias, value, mention.script, depth + 1))
            elif mention.kind == "member_expression":
                uses.certain.append(mention)
            else:
                uses.certain += scopes.uses(mention)
        return uses

    def _has_no_hidden_users(self, home: Script, name: str) -> bool:
        if name == "default" or any(self._packages.major_version(each, home.path) for each in _UNREAD_IMPORTERS):
            return False
        return not self._is_open(home, 0) and not self._files.broken_with(name)

    def _star_imports(self) -> dict[str | None, list[tuple[str, str]]]:
        """By the path of a module: the files that import or re-export all of it, each with its words for that."""
        files = self._files
        found: dict[str | None, list[tuple[str, str]]] = {}
        for path in files.paths_with("from", _STAR.pattern):
            for match in _STAR.finditer(files.store.rough_text(path)):
                if target := self._packages.resolve(match[1], path):
                    found.setdefault(target, []).append((path, match[0]))
        return found

    def _passes_on(self, statement: Syntax, depth: int) -> bool:
        """Whether a whole module is handed to code that cannot be followed."""
        if statement.kind == "export_statement":
            return self._is_open(statement.script, depth + 1)
        names = [name for name in scopes.bound_names(statement) if name.under("namespace_import")]
        uses = [use for name in names for use in scopes.uses(name)]
        return not all(use.under("member_expression", "object") for use in uses)

    def _is_open(self, module: Script, depth: int) -> bool:
        """Whether a module's exports can be used without being named anywhere in the project."""
        if depth > 3 or self._packages.is_published_entry(module.path):
            return True
        files = self._files
        imports = files.store.remember(("star imports", files.searches_tests), self._star_imports)
        for path, spelling in imports.get(module.path, ()):
            statements = script.root.children if isinstance(script := files.parsed(path), Script) else []
            if any(self._passes_on(each, depth) for each in statements if spelling in each.text):
                return True
        return False


def _export_name(use: Syntax) -> str:
    holder = use.parent or use
    if holder.kind in ("export_specifier", "pair"):
        return holder.children[-1 if holder.kind == "export_specifier" else 0].key
    if holder.kind == "object":
        return use.text
    return holder.field_text("left").partition("exports.")[2] or "default"
