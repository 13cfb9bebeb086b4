"""Where a JSON Schema in a script is handed to Ajv or TypeBox, with the value that it is to check."""

from collections.abc import Collection, Iterable, Iterator

from schemalint.consumers.model import Load, Loads
from schemalint.consumers.typescript.provenance import Provenance
from schemalint.languages.data_files import may_name
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.modules import import_lookup
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import Call, Script, Syntax
from schemalint.schema import Schema

_CHECKS = ("validate", "Check", "Parse", "Assert", "Decode")


class ImportedLoads(Loads):
    """For a schema file that `readers` import."""

    def __init__(
        self, evaluator: Evaluator, schema: Schema, readers: Collection[str], requests: Collection[tuple[str, int]]
    ) -> None:
        self._provenance = Provenance(References(evaluator), requests)
        self._schema, self._readers = schema, readers

    def loads(self, names: Collection[str]) -> Iterator[Load]:
        evaluator = self._provenance.evaluator
        scripts = (one for path in self._readers if isinstance(one := evaluator.files.parsed(path), Script))
        for name in (one for script in scripts for one in scopes.table(script.root).values()):
            if (lookup := import_lookup(name)) and may_name(lookup.node.key, self._schema.path):
                yield from validations(self._provenance, scopes.uses(name), self._schema.short_name)


def validations(provenance: Provenance, mentions: Iterable[Syntax], name: str) -> Iterator[Load]:
    for call in filter(None, map(Call.taking, mentions)):
        if call.name in _CHECKS:
            yield from (Load(call.name_node.location, name, provenance.of(one)) for one in call.arguments[1:2])
        elif call.name.lower() == "compile":
            holder = call.syntax.outer.under("variable_declarator", "value")
            for use in scopes.uses(holder.children[0]) if holder else [call.syntax]:
                check = Call.of(use.under("member_expression", "object") or use)
                if check and check.arguments:
                    yield Load(check.name_node.location, name, provenance.of(check.arguments[0]))
