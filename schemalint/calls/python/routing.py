"""The routes of one call to a library: one for each client, model and mode that it may have."""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

from schemalint.calls.providers import UNKNOWN_ADDRESS, providers, target_of_client, target_of_model, target_of_request
from schemalint.calls.spellings import Spelling, catalog
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import chain, is_mapping, is_none, keyword_of, last_name, text_of
from schemalint.languages.python.values import External, Fragment, Frame, Member, Opaque, Parameter, Value
from schemalint.records import replace
from schemalint.schema import Route

_ADDRESS_KEYWORDS = ("base_url", "api_base", "openai_api_base", "host", "provider", "openai_client")
# With one of these anywhere in a project, a client that cannot be traced may be pointed at another service.
_REDIRECTIONS = ("base_url", "api_base", "AzureOpenAI", "AsyncAzureOpenAI", "AnthropicBedrock", "OPENAI_BASE_URL")
_AGENTS_REDIRECTIONS = ("set_default_openai_client", "model_provider", "OPENAI_BASE_URL")
_TAKES_A_MODEL = frozenset({"Agent", "LlmAgent", "init_chat_model", "from_provider", "completion", "acompletion"})
_MAX_ADAPTERS = 3
_MAX_JOINS = 3
_MAX_NAMES = 32
# Stands in a name for a part that the source does not spell out.
_GAP = "\0"

Models = Sequence[str | None]
# A target and a model.
Destinations = Iterator[tuple[str | None, str | None]]


class Routing:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def routes(self, call: ast.Call, spelling: Spelling, frame: Frame | None) -> tuple[Route, ...]:
        found, models = [], self._models(keyword_of(call, "model"), frame)
        for callee in self._clients(self._evaluator.values(call.func, frame)):
            if last_name(call) == "post" and call.args and (hosts := self._hosts(call.args[0], frame)):
                destinations: Destinations = iter(product(hosts, models))
            elif isinstance(callee, External):
                callee = External(f"{callee.name}()", (*callee.calls, Fragment(call, frame)))
                destinations = self._of_client(callee, models, 0)
            else:
                destinations = self._of_untraced(spelling.route.via, models)
            makers = callee.calls if isinstance(callee, External) else [Fragment(call, frame)]
            for (target, model), mode in product(destinations, self._modes(makers)):
                route = replace(spelling.route, **{"target": spelling.target_for(target), "model": model, **mode})
                found.append(self._as_called(route, call, frame))
        return tuple(dict.fromkeys(found))

    def _clients(self, values: list[Value]) -> Sequence[Value | None]:
        """An annotation, or a parameter with a default, adds nothing to the clients that are seen to be made."""
        made = [value for value in values if isinstance(value, External) and value.calls]
        declared = [value for value in values if isinstance(value, External)]
        unknown = [None for value in values if not isinstance(value, External | Member | Parameter)]
        return [*(made or declared), *unknown[:1]] or [None]

    def _texts(self, node: ast.expr | None, frame: Frame | None) -> Models:
        """Each string that an expression can be, and None for any other value."""
        values = self._values(node, frame)
        return [*dict.fromkeys(text_of(one.node) if isinstance(one, Fragment) else None for one in values)] or [None]

    def _models(self, node: ast.expr | None, frame: Frame | None) -> Models:
        names = (name for value in self._values(node, frame) for name in self._names(value))
        return [*dict.fromkeys(None if _GAP in name else name for name in names)] or [None]

    def _names(self, value: Value, around: tuple[Value, ...] = ()) -> list[str]:
        """Each string that a value can be, with `+` and f-strings worked out."""
        match value:
            case Fragment(ast.Constant(str(text))):
                return [text]
            case Fragment(ast.BinOp(op=ast.Add()) | ast.JoinedStr() as whole, frame) if len(around) < _MAX_JOINS:
                around, choices = (*around, value), []
                for part in whole.values if isinstance(whole, ast.JoinedStr) else chain(whole, ast.Add):
                    values = self._values(part.value if isinstance(part, ast.FormattedValue) else part, frame)
                    names = (name for one in values if one not in around for name in self._names(one, around))
                    choices.append([*dict.fromkeys(names)] or [_GAP])
                found = ["".join(parts) for parts in islice(product(*choices), _MAX_NAMES + 1)]
                return found if len(found) <= _MAX_NAMES else [*found, _GAP]
        return [_GAP]

    def _values(self, node: ast.expr | None, frame: Frame | None) -> list[Value]:
        """A variable of the environment stands for its default, as a field of the settings does."""
        found: list[Value] = []
        for value in self._evaluator.values(node, frame) if node else ():
            match value:
                case External("os.getenv()" | "os.environ.get()", [Fragment(ast.Call(args=[_, default]), inner)]):
                    found += self._values(default, inner)
                case _ if not isinstance(value, Member):
                    found.append(value)
        return found

    def _modes(self, makers: Sequence[Fragment]) -> list[dict[str, Any]]:
        """What instructor's `mode` or LangChain's `method` does to a route. The last one given decides."""
        for maker, frame in reversed(makers):
            if isinstance(maker, ast.Call) and (chosen := keyword_of(maker, "mode") or keyword_of(maker, "method")):
                names = dict.fromkeys(filter(None, map(_label, self._evaluator.values(chosen, frame))))
                return [{"method": name, **catalog().modes.get(name, {})} for name in names] or [{"target": None}]
        return [{}]

    def _as_called(self, route: Route, call: ast.Call, frame: Frame | None) -> Route:
        if (route.via == "instructor" or last_name(call.func) != "create") and (strict := keyword_of(call, "strict")):
            route = replace(route, strict=strictness(self._evaluator, Fragment(strict, frame)))
        # Naming the tool that must be called is how an output was asked for before APIs had a format.
        choice, containers = (
            keyword_of(call, "tool_choice") or keyword_of(call, "function_call"),
            self._evaluator.containers,
        )
        literals = containers.literals(choice, frame) if choice and route.mode == "tool" else []
        tables = (one for one in literals if isinstance(one, Fragment) and is_mapping(one.node))
        is_forced = any(key in ("name", "function") for table in tables for key, _ in containers.entries(table))
        return replace(route, is_output=True) if is_forced else route

    def _hosts(self, url: ast.expr, frame: Frame | None) -> list[str | None]:
        """The targets at the address of a request that is written by hand."""
        written = (one for one in self._values(url, frame) if isinstance(one, Fragment))
        parts = ((part, inner) for whole, inner in written for part in ast.walk(whole) if isinstance(part, ast.expr))
        found = (
            target_of_request("openai", text, None)
            for part, inner in parts
            for text in self._texts(part, inner)
            if text
        )
        return [*dict.fromkeys(filter(None, found))]

    def _of_untraced(self, via: str | None, models: Models) -> Destinations:
        is_evident = via in ("openai", "anthropic", "none") and not self._mentions(_REDIRECTIONS)
        for model in models:
            target = target_of_model(model) if model else via
            yield target if is_evident and target != "none" else None, model

    def _of_client(self, client: External, models: Models, depth: int) -> Destinations:
        package, *steps = (step.removesuffix("()") for step in client.name.split("."))
        adapter = next((call for call in client.calls if _is_adapter(last_name(call.node))), None)
        if target := target_of_client("", *steps):
            yield from self._addressed(target, client, providers()[target].clients, models)
        elif package == "agents":
            yield from self._of_openai_agent(client.calls[0])
        elif adapter and depth < _MAX_ADAPTERS:
            yield from self._of_adapter(adapter, models, depth)
        elif target := target_of_client(f"{package}.{steps[0]}") or target_of_client(package):
            yield from self._addressed(target, client, ["Client", "AsyncClient"], models)
        else:
            yield from product([None], models)

    def _addressed(self, target: str, client: External, classes: Sequence[str], models: Models) -> Destinations:
        maker, frame = next((call for call in client.calls if last_name(call.node) in classes), (None, None))
        addresses: Models = [None]
        if not isinstance(maker, ast.Call):
            addresses = [UNKNOWN_ADDRESS if self._mentions(_REDIRECTIONS) else None]
        elif (
            given := next(filter(None, (keyword_of(maker, name) for name in _ADDRESS_KEYWORDS)), None)
        ) and not is_none(given):
            addresses = [text or UNKNOWN_ADDRESS for text in self._texts(given, frame)]
        elif any(keyword.arg is None for keyword in maker.keywords):
            addresses = [UNKNOWN_ADDRESS]
        if isinstance(maker, ast.Call) and not any(models):
            first = next(iter(maker.args), None) if last_name(maker).endswith("Model") else None
            models = self._models(keyword_of(maker, "model") or keyword_of(maker, "model_name") or first, frame)
        return ((target_of_request(target, address, model), model) for address, model in product(addresses, models))

    def _of_adapter(self, adapter: Fragment, models: Models, depth: int) -> Destinations:
        """A call that wraps a client, or picks one by the name of a model."""
        call, frame = adapter
        assert isinstance(call, ast.Call)
        inner = keyword_of(call, "model") or keyword_of(call, "client") or next(iter(call.args), None)
        is_redirected = any(keyword_of(call, name) for name in (*_ADDRESS_KEYWORDS, "model_provider"))
        values = self._values(inner, frame)
        for value in values or [Opaque(call)]:
            if isinstance(value, External) and not is_redirected:
                yield from self._of_client(value, models, depth + 1)
                continue
            for name in self._names(value):
                # The start of a name is enough to tell the provider.
                target = None if is_redirected else target_of_model(name)
                yield from product([target], [name] if name and _GAP not in name else [None] if target else models)

    def _of_openai_agent(self, agent: Fragment) -> Destinations:
        has_model = isinstance(agent.node, ast.Call) and keyword_of(agent.node, "model")
        is_redirected = self._mentions(_AGENTS_REDIRECTIONS)
        for target, model in self._of_adapter(agent, [None], 0) if has_model else [("openai", None)]:
            yield target if target in ("openai", "openai-finetuned") and not is_redirected else None, model

    def _mentions(self, words: Sequence[str]) -> bool:
        return any(map(self._evaluator.program.files_with, words))


def strictness(evaluator: Evaluator, switch: Fragment) -> bool | None:
    assert isinstance(switch.node, ast.expr)
    values = evaluator.constants(switch.node, switch.frame)
    return values[0] if values and len(values) == 1 and isinstance(values[0], bool) else None


def _is_adapter(name: str) -> bool:
    return name in _TAKES_A_MODEL or name.startswith(
        ("from_", "create_agent", "create_react_agent", "create_deep_agent", "LiteLlm", "patch", "apatch", "wrap_")
    )


def _label(value: Value) -> str | None:
    if isinstance(value, External):
        return value.name.rpartition(".")[2]
    return str(value.node.value) if isinstance(value, Fragment) and isinstance(value.node, ast.Constant) else None
