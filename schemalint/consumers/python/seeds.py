"""Where an output first shows in code: at its model calls, where code says that it has one, and in a file's readers."""

import ast
from collections.abc import Iterator, Mapping, Sequence

from schemalint.calls.model import Wrapper
from schemalint.calls.python.links import Site, frame_of
from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import Goal, Keys, Trace
from schemalint.consumers.python.held import ELEMENT, RUNNER, VALUE, Held, Layer
from schemalint.consumers.python.tracer import Tracer
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.vocabulary import FORMS, NAMES
from schemalint.discovery.python import PythonSource
from schemalint.languages.data_files import may_name
from schemalint.languages.python.arguments import receiver
from schemalint.languages.python.callers import IN_CODE, Callers
from schemalint.languages.python.nodes import (
    Function,
    FunctionOrLambda,
    assigned_to,
    is_validator,
    last_name,
    parameters,
    text_of,
)
from schemalint.languages.python.scopes import (
    Module,
    ancestors,
    enclosing,
    module_of,
    parent_of,
    scope_around,
    scope_inside,
)
from schemalint.languages.python.variables import definitions, uses
from schemalint.schema import Schema
from schemalint.tree.paths import is_surely_test

_MANY_FILES = 20


def trace_class(source: PythonSource, schema: Schema, keymap: KeyMap, goal: Goal, *, is_thorough: bool) -> Trace:
    """For a class or a literal in Python."""
    spares = goal == "reads" and not is_thorough
    if (is_surely_test(schema.path) and not schema.sends) or (output := source.output(schema)) is None:
        return Trace()
    sites = source.sites(schema_id=schema.id)

    def work_out() -> Trace:
        source.store.move_with_code(except_in=(at.path for site in sites for at in site.anchors))
        tracer = Tracer(work := Worklist(source.calls.callers, keymap, dict(_classes(source, schema, keymap)), goal))
        if schema.library == "function" and isinstance(tool := source.calls.program.node_at(output.anchor), Function):
            _seed_parameters(tracer, tool, keymap)
        else:
            seed_sites(work, sites)
        for cls, keys in work.classes.items():
            _seed_methods(tracer, cls, Held(keys))
        tracer.run()
        for cls, keys in work.classes.items() if not work.is_done else ():
            _seed_mentions(tracer, cls, Held(keys), spares=spares)
        return tracer.finish()

    return source.store.remember(("python readers", schema.id, keymap.version, goal, spares, sites), work_out)


def trace_call(
    source: PythonSource, call_id: str, keymap: KeyMap, containers: tuple[Wrapper, ...], goal: Goal
) -> Trace:
    sites = source.sites(call_id, keymap.schema.id)

    def work_out() -> Trace:
        classes = dict(_classes(source, keymap.schema, keymap)) if keymap.schema.language == "python" else {}
        tracer = Tracer(work := Worklist(source.calls.callers, keymap, classes, goal))
        seed_sites(work, sites, tuple(ELEMENT if one == "list" else VALUE for one in containers))
        work.trace.requests |= {site.steps[0].call if site.steps else site.call for site in sites if site.call}
        return tracer.finish()

    return source.store.remember(("python consumers", keymap.version, containers, goal, sites), work_out)


def _classes(source: PythonSource, schema: Schema, keymap: KeyMap) -> Iterator[tuple[ast.ClassDef, Keys]]:
    """The schema's class and those nested in it, each with its keys."""
    outline = keymap.schema.outline
    named = [(part.path, part.name, outline.at(part.pointer)) for part in keymap.schema.parts]
    for path, name, node in [(schema.path, schema.name or "", outline.root), *named]:
        if node and node in keymap.shortest and not keymap.is_scalar(keymap.shortest[node]):
            yield from ((cls, keymap.shortest[node]) for cls in source.calls.program.classes_named(path, name))


def seed_sites(work: Worklist, sites: Sequence[Site], sent_in: tuple[Layer, ...] = ()) -> None:
    program = work.evaluator.program
    for site in sites or [Site(None, "nothing")]:
        owner = program.node_at(site.owner) if site.owner else None
        assert owner is None or isinstance(owner, ast.ClassDef)
        form, frame = FORMS.get(site.via, "unsure"), frame_of(program, site.steps)
        held = Held(form=form, frame=frame, owner=owner, sent_in=sent_in)
        if site.call is None or site.returns == "nothing":
            work.trace.lose(())
        else:
            work.follow(program.node_at(site.call), held.inside(RUNNER) if site.returns == "runner" else held)


def _seed_parameters(tracer: Tracer, tool: Function, keymap: KeyMap) -> None:
    """What a model gives a tool is read by the tool's own body."""
    offered = [parameter for parameter in parameters(tool) if keymap.fields((parameter.arg,))]
    if not offered or "locals" in scope_inside(tool).loads or len(offered) < len(keymap.schema.outline.root.fields):
        seed_sites(tracer.work, [])
    # With `del`, the author says that a parameter is for someone else, such as a page that shows the call.
    deleted = {last_name(one) for line in tool.body if isinstance(line, ast.Delete) for one in line.targets}
    for parameter in offered:
        if parameter.arg in deleted:
            tracer.work.escape(Held().at(parameter.arg))
        for use in uses(parameter):
            for value in tracer.access.values_at(use, parameter.arg, Held()):
                tracer.work.follow(use, value)


def _seed_methods(tracer: Tracer, cls: ast.ClassDef, held: Held) -> None:
    """Pydantic calls validators, and callers of other methods are many, so all of them count as run."""
    for method in tracer.work.evaluator.classes.methods(cls):
        this, validates = receiver(method), is_validator(method)
        checked = [argument for call in getattr(method, "decorator_list", ()) for argument in getattr(call, "args", ())]
        others = [parameter for parameter in parameters(method) if parameter is not this]
        if this and this.arg != "cls":
            tracer.storing.bind_variable(this, held)
        for name in checked if validates and others else ():
            for value in tracer.access.values_at(name, text_of(name) or "", held):
                tracer.storing.bind_variable(others[0], value)
        for parameter in others[bool(checked) :] if validates else ():
            # The raw data of a model validator, or the `info.data` of a field's.
            for use in uses(parameter):
                if "info" not in parameter.arg:
                    tracer.work.follow(use, held)
                elif last_name(parent_of(use)) == "data":
                    tracer.work.follow(parent_of(use), held)


def _seed_mentions(tracer: Tracer, cls: ast.ClassDef, held: Held, *, spares: bool) -> None:
    """Parameters and variables annotated with the class, and what is parsed into it."""
    if not tracer.work.has_escaped(held) and tracer.work.callers.is_obscured(cls):
        tracer.work.escape(held)
    # Most files that name a base class only import and extend it.
    is_used = rf"{IN_CODE}(?<!import {cls.name})(?!(?<=\({cls.name})\):)"
    # A class of the whole program's is seldom a model's output where it is only declared.
    if spares and len(tracer.work.callers.files_naming(cls, is_used)) > _MANY_FILES:
        tracer.work.escape(held)
        is_used = rf"\.(?:{'|'.join(sorted(NAMES['parsing']))})\b|\(\*\*"
    for reference in tracer.work.callers.references(cls, is_used):
        parent = parent_of(reference.node)
        is_spread = any(keyword.arg is None for keyword in getattr(parent, "keywords", ()))
        if isinstance(parent, ast.Attribute) and parent.attr in NAMES["parsing"]:
            tracer.work.follow(parent_of(parent), held)
        elif isinstance(parent, ast.Call) and parent.func is reference.node and is_spread:
            tracer.work.follow(parent, held)
        else:
            _seed_annotation(tracer, reference.node, held)


def _seed_annotation(tracer: Tracer, node: ast.AST, held: Held) -> None:
    for parent in ancestors(node):
        if isinstance(parent, ast.arg) or (isinstance(parent, ast.AnnAssign) and parent.annotation is node):
            target = parent if isinstance(parent, ast.arg) else parent.target
            is_field = isinstance(scope_around(target).node, ast.ClassDef)
            if isinstance(target, ast.arg | ast.Name) and not is_field:
                tracer.storing.bind_variable(target, held)
            return
        name = last_name(parent).lower() if isinstance(parent, ast.Subscript) else ""
        if name in NAMES["list_types"] | NAMES["map_types"]:
            held = held.inside(ELEMENT if name in NAMES["list_types"] else VALUE)
        elif name not in NAMES["same_types"] and not isinstance(parent, ast.BinOp | ast.Tuple):
            return
        node = parent


def trace_document(source: PythonSource, path: str, keymap: KeyMap, readers: Mapping[str, bool]) -> Trace:
    """`readers` are the files that config names, to True, and those that only spell out the file's name."""
    sites = source.sites(schema_id=path)

    def work_out() -> Trace:
        tracer, module = Tracer(Worklist(source.calls.callers, keymap, {}, "reads")), source.calls.program.module
        words = (word for reader in readers for word in module(reader).words.items())
        loads = [node for text, nodes in words if may_name(text, path) for node in nodes if text_of(node)]
        if sites and loads:
            seed_sites(tracer.work, sites)
        untraced = [] if sites else [reader for load in loads for reader in _files_given(source.calls.callers, load)]
        for reader in sorted({*filter(readers.get, readers), *untraced}):
            _seed_reader(tracer, module(reader))
        return tracer.finish()

    return source.store.remember(("python loaders", path, keymap.version, *readers.items(), sites), work_out)


def _files_given(callers: Callers, load: ast.AST) -> Iterator[str]:
    """The file that loads a schema, and those that take it from there."""
    yield module_of(load).path
    holder = scope_around(load).home.node
    if isinstance(holder, Function):
        yield from (module_of(one.node).path for one in callers.references(holder) if one.certain)
    elif not isinstance(holder, FunctionOrLambda):
        statement = enclosing(load, ast.stmt)
        targets = filter(None, map(assigned_to, ast.walk(statement or load)))
        yield from (module_of(use).path for target in targets for use in callers.uses_elsewhere(target))


def _seed_reader(tracer: Tracer, module: Module) -> None:
    """In a file that is said to read outputs, whatever is parsed, or is asked for a field by name, may be one."""
    keymap = tracer.work.keymap
    for field in keymap.schema.outline.fields:
        held = Held(keymap.shortest.get(field.owner, ()))
        for mention in module.mentions(field.name):
            match mention, parent_of(mention):
                case (ast.Constant(), ast.Subscript(holder) | ast.Call(ast.Attribute(holder, "get" | "pop"))):
                    tracer.work.follow(holder, held)
                    for binding in definitions(holder) if isinstance(holder, ast.Name) else ():
                        tracer.storing.bind_variable(binding, held)
                case ast.Constant() | ast.Attribute(), _:
                    tracer.work.escape(held.at(field.name))
    for mention in module.mentions("loads"):
        call = parent_of(mention)
        if isinstance(call, ast.Call) and not any(last_name(part).startswith("read") for part in ast.walk(call)):
            tracer.work.follow(call, Held())
    if module.failure:
        tracer.work.escape(Held())
