"""What the imports, re-exports and members with some name turn out to be, remembered file by file."""

import re
from collections.abc import Hashable, Iterator
from functools import partial
from pathlib import PurePosixPath

from msgspec import Struct, field

from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import Call, Extent, Script, Syntax
from schemalint.languages.typescript.values import (
    Array,
    External,
    Function,
    Namespace,
    Opaque,
    Record,
    SchemaValue,
    Value,
)

# How a member, an import, an export or a key of a pattern looks. A word in a comment or a title seldom does.
_MENTION = r"""(?x) (?:\.|\*/) \s* NAME (?![\w$])
    | NAME (?<![\w$-]NAME) (?: (?<![\w$][ ]NAME) | (?<=type[ ]NAME) )
      \s* (?: [,}=] | /[/*] | as\s | :\s* (?: [{\[/] | [\w$]+ \s* [,}=/] ) )"""


class Mentions(Struct):
    """Those of one file, as plain data, so that after an edit the other files need not be parsed."""

    # By where the value that they stand for is made. Those that have no such place share None.
    known: dict[Extent | None, list[Extent]] = field(default_factory=dict)
    has_unknown: bool = False
    # The calls of those members that are unknown.
    possible: list[Extent] = field(default_factory=list)

    def of(self, sought: Hashable, evaluator: Evaluator) -> Iterator[Syntax]:
        """Those that stand for a value with this `identity`."""
        for mention in map(evaluator.files.at, dict.fromkeys(self.known.get(_place(sought), ()))):
            # One expression makes an object anew for each call.
            if isinstance(sought, Syntax) or sought in map(identity, _value(mention, evaluator).options):
                yield mention


def identity(value: Value) -> Hashable:
    if isinstance(value, Function):
        return value.syntax
    return value.home if isinstance(value, Namespace) else value


def _place(sought: Hashable) -> Extent | None:
    site = sought.site if isinstance(sought, Record | Array | SchemaValue) else sought
    return site.extent if isinstance(site, Syntax) else None


def mentions_of(name: str, home: Script, evaluator: Evaluator) -> list[Mentions]:
    """For each of the files that may take a member or an export from `home`."""
    files = evaluator.files
    if name == "default":
        paths = files.paths_with(_stem(home))
    else:
        paths = files.paths_with(name, _MENTION.replace("NAME", re.escape(name)))
    return [evaluator.remember(("mentions", name, path), partial(_search, name, path)) for path in paths]


def _search(name: str, path: str, evaluator: Evaluator) -> Mentions:
    found = Mentions()
    if not isinstance(script := evaluator.files.parsed(path), Script):
        return found
    for mention in _default_imports(script) if name == "default" else _named(name, script):
        is_member = mention.kind == "member_expression"
        for option in _value(mention, evaluator).options:
            # An import that looks like a package's may be an alias that could not be resolved.
            if isinstance(option, Opaque) or (isinstance(option, External) and not (option.arguments or is_member)):
                found.has_unknown = True
                found.possible += [call.syntax.extent] if is_member and (call := Call.of(mention)) else []
            elif is_member or mention.under("export_specifier") or scopes.uses(mention):
                found.known.setdefault(_place(identity(option)), []).append(mention.extent)
    return found


def _value(mention: Syntax, evaluator: Evaluator) -> Value:
    if specifier := mention.under("export_specifier"):
        return evaluator.modules.namespace(mention.script).member(specifier.children[-1].key, mention)
    return evaluator.value(mention)


def _named(name: str, script: Script) -> Iterator[Syntax]:
    for use in script.root.occurrences(name):
        holder = use.parent or use
        is_first = holder.children[0] is use
        if member := use.under("member_expression", "property"):
            yield from () if member.under("assignment_expression", "left") else (member,)
        elif is_first and holder.kind in ("import_specifier", "pair_pattern"):
            yield holder.children[-1]
        elif (is_first and holder.kind == "export_specifier") or use.kind == "shorthand_property_identifier_pattern":
            yield use


def _default_imports(script: Script) -> Iterator[Syntax]:
    for name in scopes.table(script.root).values():
        declarator = name.under("variable_declarator")
        if name.under("import_clause") or (declarator and declarator.field_text("value").startswith("require(")):
            yield name


def _stem(script: Script) -> str:
    """The word that an import of this file must contain."""
    path = PurePosixPath(script.path)
    return path.parent.name if path.stem == "index" and path.parent.name else path.stem
