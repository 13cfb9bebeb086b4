"""Where an output first shows in code: at its model calls, and wherever code says that it has one."""

import ast
from collections.abc import Iterator, Sequence

from schemalint.calls.model import Wrapper
from schemalint.calls.python.links import Site, frame_of
from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import Keys
from schemalint.consumers.python.held import ELEMENT, RUNNER, VALUE, Form, Held, Layer
from schemalint.consumers.python.tracer import Tracer
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.trace import Goal, Trace
from schemalint.consumers.vocabulary import FORMS, NAMES
from schemalint.discovery.python import PythonSource
from schemalint.languages.python.arguments import receiver
from schemalint.languages.python.nodes import is_validator, last_name, parameters, text_of
from schemalint.languages.python.scopes import ancestors, parent_of, scope_around
from schemalint.languages.python.variables import uses
from schemalint.schema import Schema


def trace_class(source: PythonSource, schema: Schema, keymap: KeyMap, goal: Goal) -> Trace:
    """For a class or a literal in Python."""
    if source.output(schema) is None:
        return Trace()
    sites = source.sites(schema_id=schema.id)

    def work_out() -> Trace:
        tracer = Tracer(work := Worklist(source.calls.callers, keymap, dict(_classes(source, schema, keymap)), goal))
        seed_sites(work, sites)
        for cls, keys in work.classes.items():
            _seed_methods(tracer, cls, Held(keys))
        tracer.run()
        for cls, keys in work.classes.items() if not work.is_done else ():
            _seed_mentions(tracer, cls, Held(keys))
        return tracer.finish()

    return source.store.remember(("python readers", schema.id, keymap.version, goal, sites), work_out)


def trace_call(source: PythonSource, call_id: str, keymap: KeyMap, containers: tuple[Wrapper, ...]) -> Trace:
    sites = source.sites(call_id, keymap.schema.id)

    def work_out() -> Trace:
        classes = dict(_classes(source, keymap.schema, keymap)) if keymap.schema.language == "python" else {}
        tracer = Tracer(work := Worklist(source.calls.callers, keymap, classes, "exits"))
        seed_sites(work, sites, tuple(ELEMENT if one == "list" else VALUE for one in containers))
        work.trace.requests |= {site.steps[0].call if site.steps else site.call for site in sites if site.call}
        return tracer.finish()

    return source.store.remember(("python consumers", keymap.version, containers, sites), work_out)


def _classes(source: PythonSource, schema: Schema, keymap: KeyMap) -> Iterator[tuple[ast.ClassDef, Keys]]:
    """The schema's class and those nested in it, each with its keys in the keymap."""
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
        form, frame = Form[FORMS.get(site.via or "", "UNSURE")], frame_of(program, site.steps)
        held = Held(form=form, frame=frame, owner=owner, sent_in=sent_in)
        if site.call is None or site.returns == "nothing":
            work.lose(held)
        else:
            work.follow(program.node_at(site.call), held.inside(RUNNER) if site.returns == "runner" else held)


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
            _seed_validated(tracer, parameter, held)


def _seed_validated(tracer: Tracer, parameter: ast.arg, held: Held) -> None:
    """The raw data of a model validator, or the `info.data` of a field's."""
    is_info = "info" in parameter.arg
    for use in uses(parameter):
        user = parent_of(use)
        if not is_info or last_name(user) == "data":
            tracer.work.follow(user if is_info else use, held)


def _seed_mentions(tracer: Tracer, cls: ast.ClassDef, held: Held) -> None:
    """Parameters and variables annotated with the class, and what is parsed into it."""
    if tracer.work.callers.is_obscured(cls):
        tracer.work.escape(held)
    for reference in tracer.work.callers.references(cls):
        parent = parent_of(reference.node)
        if isinstance(parent, ast.Attribute) and parent.attr in NAMES["parsing"]:
            tracer.work.follow(parent_of(parent), held)
        elif isinstance(parent, ast.Call) and parent.func is reference.node:
            if any(keyword.arg is None for keyword in parent.keywords):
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
