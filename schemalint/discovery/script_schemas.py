"""A schema of a script, in whichever notation, as a `Schema` and as something to edit."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from schemalint.calls.typescript.json_modes import PromptExample
from schemalint.calls.typescript.naming import Naming, declared_name, heading, naming_of, naming_of_literal
from schemalint.calls.typescript.requests import SdkRequest
from schemalint.discovery.zod_schemas import zod_schema
from schemalint.errors import Failure, SchemalintError
from schemalint.languages.editing.patch import Patch
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.json_schemas import JsonSchema, json_schema_in
from schemalint.languages.typescript.packages import Packages
from schemalint.languages.typescript.syntax import Extent, Script, Syntax
from schemalint.languages.typescript.unread import UnreadCode, unread_parts
from schemalint.languages.typescript.values import Record, SchemaValue, Value
from schemalint.notations.json_literal.typescript import read_object
from schemalint.notations.prompt_shape.reading import ExampleShape
from schemalint.notations.typebox.builders import Box, typebox_module
from schemalint.notations.zod.builders import zod_module
from schemalint.notations.zod.declared import declarations, declared_schemas
from schemalint.notations.zod.rendering import Rendering, render
from schemalint.notations.zod.types import Zod
from schemalint.schema import Part, Schema
from schemalint.schema.location import TableMap
from schemalint.schema.repair import MakeNullable, Repair

TOO_DEEP = "the code is nested too deeply to read"


def library(specifier: str, importer: str, packages: Packages) -> Value | None:
    return zod_module(specifier, importer, packages) or typebox_module(specifier)


class TracedSchema(Struct, frozen=True, dict=True):
    """A schema with the syntax behind it, which fixes and consumers need."""

    home: Syntax
    value: SchemaValue
    evaluator: Evaluator
    requests: Sequence[SdkRequest]
    # A marker or the config makes it an output, so it also goes where no request shows.
    is_declared: bool

    @cached_property
    def rendering(self) -> Rendering:
        """The Zod behind each node, of which a JSON Schema has none."""
        return render(self.value) if isinstance(self.value, Zod) else Rendering(None, {})

    def patch(self, repair: Repair) -> Patch:
        from schemalint.notations.json_literal import typescript_editing
        from schemalint.notations.prompt_shape.editing import patch_example
        from schemalint.notations.typebox import editing as typebox_editing
        from schemalint.notations.zod import editing as zod_editing

        if isinstance(self.value, PromptExample):
            return patch_example(ExampleShape(self.value.shown), repair)
        if not isinstance(self.value, JsonSchema):
            return zod_editing.patch(self.rendering, repair, self.evaluator)
        reading = read_object(self.value)
        is_plain_field = isinstance(repair, MakeNullable) and not isinstance(reading.written.get(repair.pointer), Box)
        is_built = any(isinstance(each, Box) for each in reading.written.values()) and not is_plain_field
        return (typebox_editing.patch if is_built else typescript_editing.patch)(reading, repair)


class Declaration(Struct, frozen=True):
    """A schema that has neither its name nor its sends yet, since other files have a say in those."""

    extent: Extent
    naming: Naming
    schema: Schema | Failure
    # The files that declare any of it.
    paths: frozenset[str]
    # One for each of the schema's unknowns.
    unread: tuple[UnreadCode, ...] = ()


def declaration_of(value: SchemaValue, home: Syntax, evaluator: Evaluator) -> Declaration:
    path = home.script.path
    if isinstance(value, PromptExample):
        shape = ExampleShape(value.shown)
        places = TableMap({"": heading(home), **shape.locations})
        schema = Schema(path, None, shape.document, "zod", places, library="prompt")
        return Declaration(home.extent, naming_of(home), schema, frozenset({path, value.shown.path}))
    naming = naming_of(home) if isinstance(value, Zod) else naming_of_literal(home, evaluator)
    try:
        if isinstance(value, Zod):
            schema, sites, unread = zod_schema(value, home, evaluator)
        else:
            assert isinstance(value, JsonSchema)
            schema, sites, unread = _literal_schema(value, home)
    except (SchemalintError, RecursionError) as error:
        cause = error.failure.message if isinstance(error, SchemalintError) else TOO_DEEP
        return Declaration(home.extent, naming, Failure(path, cause, home.location.line), frozenset({path}))
    return Declaration(home.extent, naming, schema, frozenset(site.script.path for site in sites if site), unread)


def _literal_schema(value: JsonSchema, home: Syntax) -> tuple[Schema, list[Syntax | None], tuple[UnreadCode, ...]]:
    reading = read_object(value)
    displays = {at: each.site for at, each in reading.written.items() if each.site}
    objects = (at for at, each in reading.written.items() if isinstance(each, Record) and "properties" in each.entries)
    parts = [
        Part(at, site.script.path, name)
        for at in objects
        if at and (site := displays.get(at)) and not value.site.contains(site) and (name := declared_name(site))
    ]
    unread = unread_parts(list(dict.fromkeys(reading.gaps)), [home, *displays.values()])
    schema = Schema(
        path=home.script.path,
        name=None,
        document=reading.document,
        language="zod",
        source_map=TableMap({**{at: site.location for at, site in reading.places.items()}, "": heading(home)}),
        parts=tuple(sorted(parts, key=lambda part: -part.pointer.count("/"))),
        unknowns=tuple(each.unknown for each in unread),
        is_literal=True,
    )
    return schema, [home, *displays.values()], unread


def schemas_in(value: Value) -> list[SchemaValue]:
    found = (each if isinstance(each, SchemaValue) else json_schema_in(each) for each in value.options)
    return [each for each in found if each]


def declared_in(script: Script, evaluator: Evaluator) -> Iterator[SchemaValue]:
    """The schemas that a file declares, whether or not they reach a model."""
    yield from declared_schemas(script, evaluator)
    for expression, name in declarations(script):
        schema = json_schema_in(evaluator.value(name or expression))
        if schema and schema.site is expression.inner and schema.record.entries.keys() != {"type"}:
            yield schema
