"""A place where something is handed to a model as its schema."""

from msgspec import Struct

from schemalint.calls.spellings import Spelling
from schemalint.languages.typescript.syntax import Call, Syntax, taken_key


class SchemaArgument(Struct, frozen=True):
    """`expression` is the schema or, where the spelling has keywords, the object that holds it."""

    spelling: Spelling
    expression: Syntax
    site: Syntax
    reason: str
    call: Call | None = None
    # Only the look of the code suggests a model call, so it counts only when it is given a schema.
    is_guess: bool = False
    # The look is too faint to be worth a search for the callers of a function that is not named for tools.
    is_faint: bool = False
    # Its schemas leave the plain name of their function to any others there.
    is_secondary: bool = False
    # The schema is an example in the text that flows into `expression`.
    is_example: bool = False
    # For a schema that only parses a reply: the call that got the reply.
    request: Call | None = None
    # `expression` gives one or a list of the objects that hold a schema and its `strict`, written elsewhere.
    is_envelope: bool = False


def held_under(expression: Syntax) -> tuple[str, ...]:
    """The keys of the object literals around an expression, outermost first."""
    keys: list[str] = []
    while (pair := expression.outer.under("pair", "value")) and pair.parent:
        keys.insert(0, taken_key(pair))
        expression = pair.parent
    return tuple(keys)
