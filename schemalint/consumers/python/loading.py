"""Where the outputs of a JSON or YAML schema first show: in the code that loads the file, or is said to read them."""

import ast
from collections.abc import Iterator, Mapping

from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.python.held import Held
from schemalint.consumers.python.seeds import seed_sites
from schemalint.consumers.python.tracer import Tracer
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.trace import Trace
from schemalint.discovery.python import PythonSource
from schemalint.languages.data_files import may_name
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import Function, FunctionOrLambda, assigned_to, last_name, text_of
from schemalint.languages.python.scopes import Module, enclosing, module_of, parent_of, scope_around
from schemalint.languages.python.variables import definitions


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
                    _seed_holder(tracer, holder, held)
                case ast.Constant() | ast.Attribute(), _:
                    tracer.work.escape(held.at(field.name))
    for mention in module.mentions("loads"):
        call = parent_of(mention)
        if isinstance(call, ast.Call) and not any(last_name(part).startswith("read") for part in ast.walk(call)):
            tracer.work.follow(call, Held())
    if module.failure:
        tracer.work.escape(Held())


def _seed_holder(tracer: Tracer, holder: ast.expr, held: Held) -> None:
    tracer.work.follow(holder, held)
    for binding in definitions(holder) if isinstance(holder, ast.Name) else ():
        tracer.storing.bind_variable(binding, held)
