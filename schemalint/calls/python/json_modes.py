"""Find the shape of a call that asks only for JSON, in the example that its prompt shows."""

import ast
from collections.abc import Iterable, Iterator

from schemalint.calls.python.links import Handover
from schemalint.calls.python.upstream import Source, Upstream
from schemalint.calls.spellings import catalog
from schemalint.languages.example_sources import ShownExample, shown_by
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import (
    Function,
    is_mapping,
    is_none,
    name_words,
    parameters,
    template_of,
    text_of,
)
from schemalint.languages.python.scopes import module_of, parent_of, scope_around
from schemalint.languages.python.values import Fragment
from schemalint.records import replace
from schemalint.store import Store

_ONLY_JSON = ("json", "json_object", "application/json")
_NO_SHAPE = "the call asks for JSON, and neither a schema nor an example in its prompt was found"


class JsonModes:
    def __init__(self, evaluator: Evaluator, upstream: Upstream) -> None:
        self._evaluator = evaluator
        self._upstream = upstream

    def shaped(self, found: Handover) -> Iterator[Handover]:
        """In place of a switch to JSON mode, the example of each caller. Any other handover stays as it is."""
        if not (found.call and self._is_json_mode(found.node)) or _has_schema(found):
            yield found
            return
        routes = tuple(dict.fromkeys(replace(one, mode="json-mode", via="none", strict=None) for one in found.routes))
        request, examples = found.call, dict[ast.Call, ast.AST]()
        found = replace(found, routes=routes, unsent="shown", request=request)
        for node, _, callers in self._upstream.of([*request.args, *request.keywords], _parts):
            if example_behind(node, self._evaluator.program.store):
                examples.setdefault(callers[-1] if callers else request, node)
        reason = "an example in the prompt of a call in JSON mode"
        for call, node in examples.items():
            yield replace(found, node=node, call=call, reason=reason, is_schema=True, spelling=None)
        yield from () if examples else [replace(found, untraced=_NO_SHAPE)]

    def _is_json_mode(self, node: ast.AST) -> bool:
        values = self._evaluator.containers.literals(node, None) if isinstance(node, ast.expr) else []
        codes = [one for one in values if isinstance(one, Fragment)]
        asked = [self._format(code) for code in codes if not is_none(code.node)]
        return len(codes) == len(values) and bool(asked) and all(one in _ONLY_JSON for one in asked)

    def _format(self, code: Fragment) -> str | None:
        if not is_mapping(code.node):
            return text_of(code.node)
        match self._evaluator.containers.entries(code):
            case [("type", Fragment(kind))]:
                return text_of(kind)
        return None


def example_behind(node: ast.AST, store: Store) -> ShownExample | None:
    if not (text := template_of(node)):
        return None
    module = module_of(node)
    return shown_by(store, text, module.path, module.text, module.span(node))


def _has_schema(found: Handover) -> bool:
    """Whether a schema stands beside the switch, or the function around it is given one and only falls back on it."""
    function, holder = scope_around(found.node).home.node, parent_of(found.node)
    holder = parent_of(holder) if isinstance(holder, ast.keyword) else holder
    names = [one.arg or "" for one in getattr(holder, "keywords", ()) if one.value is not found.node]
    names += [text_of(key) or "" for key in getattr(holder, "keys", ())]
    names += [one.arg for one in parameters(function)] if isinstance(function, Function) else []
    beside = (name for name in names if name != "response_format")
    return any("schema" in name_words(name) or name in catalog().words["attributes"] for name in beside)


def _parts(source: Source) -> Iterable[ast.AST]:
    inner = (one for one in ast.iter_child_nodes(source.node) if isinstance(one, ast.expr | ast.keyword))
    return (one for one in inner if not (isinstance(source.node, ast.JoinedStr) and isinstance(one, ast.Constant)))
