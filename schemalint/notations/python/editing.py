"""Edit one schema, in whichever notation its code is written."""

from schemalint.calls.python.links import Output
from schemalint.calls.python.tracing import PythonCalls
from schemalint.languages.editing.patch import Declined, Patch
from schemalint.languages.python.constants.code import Unreadable
from schemalint.notations.dspy.editing import patch_text
from schemalint.notations.prompt_shape.editing import patch_example
from schemalint.notations.pydantic import editing
from schemalint.notations.python.reading import Reading
from schemalint.notations.signature.editing import is_parameter, patch_parameter
from schemalint.schema.repair import AddMember, Describe, Repair


def patch(calls: PythonCalls, output: Output, reading: Reading, repair: Repair) -> Patch:
    """Raises `Declined`."""
    try:
        if reading.library == "prompt":
            return patch_example(reading.subjects[""][0], repair)
        if output.anchor.kind == "Constant" and repair.pointer.count("/") <= 2:
            return patch_text(reading, repair)
        if is_parameter(reading, repair.pointer) and not isinstance(repair, AddMember | Describe):
            return patch_parameter(reading, repair, calls.callers)
        return editing.patch(reading, repair)
    except Unreadable as error:
        raise Declined(str(error)) from None
