"""Where the outputs of a JSON or YAML schema first show: in the code that loads the file, or is said to read them."""

import ast
from collections.abc import Iterator, Sequence

from schemalint.calls.python.tracing import PythonCalls
from schemalint.consumers.python.held import Held
from schemalint.consumers.python.seeds import seed_sites
from schemalint.consumers.python.tracer import Tracer
from schemalint.consumers.shape import Shape
from schemalint.consumers.trace import Trace
from schemalint.languages.data_files import may_name
from schemalint.languages.python.nodes import Function, FunctionOrLambda, assigned_to, last_name, text_of
from schemalint.languages.python.scopes import Module, enclosing, module_of, parent_of, scope_around
from schemalint.languages.python.variables import definitions


def trace_document(flow: PythonCalls, path: str, shape: Shape, loaders: Sequence[str], readers: Sequence[str]) -> Trace:
    """For a JSON or YAML file, from the files that spell out its name and those that config gives."""
    tracer = Tracer(flow, shape, {}, thorough=True)
    words = (word for loader in loaders for word in flow.program.module(loader).words.items())
    loads = [node for text, nodes in words if may_name(text, path) for node in nodes if text_of(node)]
    sites = flow.sites(schema_id=path) if loads else []
    if sites:
        seed_sites(tracer, sites)
    untraced = [] if sites else [reader for load in loads for reader in _files_given(flow, load)]
    for reader in sorted({*readers, *untraced}):
        _seed_reader(tracer, flow.program.module(reader))
    return tracer.run()


def _files_given(flow: PythonCalls, load: ast.AST) -> Iterator[str]:
    """The file that loads a schema, and those that take it from there."""
    yield module_of(load).path
    holder = scope_around(load).home.node
    if isinstance(holder, Function):
        yield from (module_of(one.node).path for one in flow.callers.references(holder) if one.certain)
    elif not isinstance(holder, FunctionOrLambda):
        statement = enclosing(load, ast.stmt)
        targets = filter(None, map(assigned_to, ast.walk(statement or load)))
        yield from (module_of(use).path for target in targets for use in flow.callers.uses_elsewhere(target))


def _seed_reader(tracer: Tracer, module: Module) -> None:
    """In a file that is said to read outputs, whatever is parsed, or is asked for a field by name, may be one."""
    shape = tracer.shape
    for field in shape.schema.outline.fields:
        held = Held(shape.routes.get(field.owner, ()))
        for mention in module.mentions(field.name):
            match mention, parent_of(mention):
                case (ast.Constant(), ast.Subscript(holder) | ast.Call(ast.Attribute(holder, "get" | "pop"))):
                    _seed_holder(tracer, holder, held)
                case ast.Constant() | ast.Attribute(), _:
                    tracer.escape(held.at(field.name))
    for mention in module.mentions("loads"):
        call = parent_of(mention)
        if isinstance(call, ast.Call) and not any(last_name(part).startswith("read") for part in ast.walk(call)):
            tracer.follow(call, Held())
    if module.failure:
        tracer.escape(Held())


def _seed_holder(tracer: Tracer, holder: ast.expr, held: Held) -> None:
    tracer.follow(holder, held)
    for binding in definitions(holder) if isinstance(holder, ast.Name) else ():
        tracer.storing.bind_variable(binding, held)
