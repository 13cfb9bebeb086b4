"""Where an output first shows in code: at its model calls, and wherever code says that it has one."""

import ast
from collections.abc import Iterator, Sequence

from schemalint.calls.python.links import Site, frame_of
from schemalint.calls.python.tracing import PythonCalls
from schemalint.consumers.python import vocabulary
from schemalint.consumers.python.held import ELEMENT, RUNNER, VALUE, Form, Held, Layer
from schemalint.consumers.python.tracer import Tracer
from schemalint.consumers.shape import Shape
from schemalint.consumers.trace import Route, Trace
from schemalint.discovery.python import PythonSource
from schemalint.languages.python.arguments import receiver
from schemalint.languages.python.nodes import is_validator, last_name, parameters, text_of
from schemalint.languages.python.scopes import ancestors, parent_of, scope_around
from schemalint.languages.python.variables import uses
from schemalint.schema import Schema

_FORMS = {
    **dict.fromkeys(("openai", "anthropic", "google-genai", "mistralai", "openai-agents", "none"), Form.RESPONSE),
    "pydantic-ai": Form.RUN,
    "instructor": Form.PARSED,
    "langchain": Form.PARSED,
}
_ANNOTATION_LAYERS: dict[str, list[Layer]] = {
    **{name: [] for name in ("optional", "union", "annotated")},
    **{name: [ELEMENT] for name in ("list", "sequence", "iterable", "iterator", "set")},
    **{name: [VALUE] for name in ("dict", "mapping")},
}


def trace_class(source: PythonSource, schema: Schema, shape: Shape, thorough: bool) -> Trace | None:
    """For a class or a literal in Python."""
    if source.output(schema) is None:
        return None
    flow = source.calls
    classes = dict(_classes(flow, schema, shape))
    tracer = Tracer(flow, shape, classes, thorough)
    seed_sites(tracer, flow.sites(schema_id=schema.id))
    for cls, route in classes.items():
        _seed_methods(tracer, cls, Held(route))
    tracer.settle()
    for cls, route in classes.items() if not tracer.is_done else ():
        _seed_mentions(tracer, cls, Held(route))
    return tracer.run()


def _classes(flow: PythonCalls, schema: Schema, shape: Shape) -> Iterator[tuple[ast.ClassDef, Route]]:
    """The schema's class and those nested in it, each with its route in the shape."""
    named = [(schema.path, schema.name or "", shape.schema.outline.root)]
    named += [
        (part.path, part.name, node) for part in shape.schema.parts if (node := shape.schema.outline.at(part.pointer))
    ]
    for path, name, node in named:
        if node in shape.routes and not shape.is_scalar(shape.routes[node]):
            yield from ((cls, shape.routes[node]) for cls in flow.program.classes_named(path, name))


def seed_sites(tracer: Tracer, sites: Sequence[Site]) -> None:
    if not sites:
        tracer.escape(Held())
    for site in sites:
        owner = tracer.program.node_at(site.owner) if site.owner else None
        assert owner is None or isinstance(owner, ast.ClassDef)
        held = Held(
            form=_FORMS.get(site.via or "", Form.UNSURE), frame=frame_of(tracer.program, site.steps), owner=owner
        )
        if site.call is None or site.returns == "nothing":
            tracer.escape(held)
        else:
            tracer.follow(tracer.program.node_at(site.call), held.inside(RUNNER) if site.returns == "runner" else held)


def _seed_methods(tracer: Tracer, cls: ast.ClassDef, held: Held) -> None:
    """Pydantic calls validators, and callers of other methods are many, so all of them count as run."""
    for method in tracer.flow.evaluator.classes.methods(cls):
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
            tracer.follow(user if is_info else use, held)


def _seed_mentions(tracer: Tracer, cls: ast.ClassDef, held: Held) -> None:
    """Parameters and variables annotated with the class, and what is parsed into it."""
    if tracer.flow.callers.is_obscured(cls):
        tracer.escape(held)
    for reference in tracer.flow.callers.references(cls):
        parent = parent_of(reference.node)
        if isinstance(parent, ast.Attribute) and parent.attr in vocabulary.PARSING:
            tracer.follow(parent_of(parent), held)
        elif isinstance(parent, ast.Call) and parent.func is reference.node:
            if any(keyword.arg is None for keyword in parent.keywords):
                tracer.follow(parent, held)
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
        if (
            isinstance(parent, ast.Subscript)
            and (layers := _ANNOTATION_LAYERS.get(last_name(parent).lower())) is not None
        ):
            held = held.inside(*layers)
        elif not isinstance(parent, ast.BinOp | ast.Tuple):
            return
        node = parent
