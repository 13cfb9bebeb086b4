"""Read one schema, in whichever notation its code is written."""

import ast
import warnings

from schemalint.calls.python.json_modes import example_behind
from schemalint.calls.python.links import Output
from schemalint.calls.python.schema_signs import is_field_table
from schemalint.calls.python.tracing import PythonCalls
from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.nodes import Function
from schemalint.notations.dspy.reading import draft_signature, is_signature
from schemalint.notations.field_table.python import read_table
from schemalint.notations.json_literal.python import literal_in, read_literal
from schemalint.notations.prompt_shape.reading import ExampleShape
from schemalint.notations.pydantic.drafting import Drafting
from schemalint.notations.pydantic.reader import draft_type, generated
from schemalint.notations.python.gaps import gap
from schemalint.notations.python.reading import Reading
from schemalint.notations.signature.reading import draft_function, draft_type_table, is_type_table
from schemalint.store import Store


def read(calls: PythonCalls, output: Output) -> Reading:
    """For what is no schema, the reading has no document, and its one unknown says why."""
    drafting = Drafting(calls.names, calls.fingerprints)
    code = Code(drafting.lookup, calls.program.node_at(output.anchor))
    try:
        # Pydantic warns of its own deprecations, which are no concern here.
        with warnings.catch_warnings(action="ignore"):
            reading = _read(drafting, code, output, calls.program.store)
        for use, chosen in list(drafting.lookup.variants.items()):
            reason = f"`{code.at(use).text}` has more than one definition"
            reading.unknowns.append(gap(code.at(use), reason, "variant", [chosen]).at(""))
    except (Unreadable, RecursionError) as error:
        reason = str(error) if isinstance(error, Unreadable) else "it is nested too deeply to read"
        reading = Reading(locations={"": code.location}, unknowns=[gap(code, reason).at("")])
    reading.unknowns = list(dict.fromkeys(reading.unknowns))
    reading.broken = drafting.lookup.broken
    return reading


def _read(drafting: Drafting, code: Code, output: Output, store: Store) -> Reading:
    name = output.name.partition("#")[0]
    if isinstance(code.node, Function):
        return generated(drafting, draft_function(drafting, code, name, output.variant), code, "function")
    if is_signature(code):
        root = draft_signature(drafting, code, output.name, reasons=output.variant == "reasoning")
        return generated(drafting, root, code, "dspy")
    if isinstance(code.node, ast.Constant | ast.JoinedStr):
        return _read_example(code, store)
    if code.is_mapping and is_type_table(code):
        return generated(drafting, draft_type_table(drafting, code, name), code, "function")
    if is_field_table(code.node):
        return read_table(code)
    if literal := literal_in(code):
        return read_literal(literal, code)
    return generated(drafting, draft_type(drafting, code, output.name), code)


def _read_example(code: Code, store: Store) -> Reading:
    if (shown := example_behind(code.node, store)) is None:
        raise Unreadable("the text shows no JSON")
    shape = ExampleShape(shown)
    locations, paths = {"": code.location, **shape.locations}, {code.module.path, shown.path}
    return Reading(shape.document, locations, library="prompt", paths=paths, subjects={"": [shape]})
