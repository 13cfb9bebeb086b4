"""Tell which target a call goes to, and in which mode, where its client or its model's name makes that evident."""

import ast
from collections.abc import Iterable, Iterator

from schemalint.calls.spellings import Facts, Spelling, catalog
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import is_mapping, is_none, keyword_of, last_name
from schemalint.languages.python.values import Code, External, Frame, Member, Parameter, Value

_ADDRESS_KEYWORDS = ("base_url", "api_base", "openai_api_base", "host", "provider", "openai_client")
# With one of these anywhere in a project, a client that cannot be traced may be pointed at another service.
_REDIRECTIONS = ("base_url", "api_base", "AzureOpenAI", "AsyncAzureOpenAI", "AnthropicBedrock", "OPENAI_BASE_URL")
_AGENTS_REDIRECTIONS = ("set_default_openai_client", "model_provider", "OPENAI_BASE_URL")
_TAKES_A_MODEL = frozenset({"Agent", "init_chat_model", "from_provider", "completion", "acompletion"})
_REDIRECTABLE = ("openai", "anthropic", "ollama")
_MAX_ADAPTERS = 3


class Vendors:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program

    def facts(self, call: ast.Call, spelling: Spelling) -> Facts:
        callees = self._evaluator.values(call.func)
        facts = {**spelling.send, **self._mode(call, callees)}
        if facts.get("mode") == "tool" and self._forces_a_tool(call):
            facts["is_output"] = True
        target = self._target(call, callees, spelling)
        if "target" not in facts:
            facts["target"] = target if spelling.targets is None or target in spelling.targets else None
        elif target == "ollama-cloud":
            facts["target"] = target
        return facts

    def _forces_a_tool(self, call: ast.Call) -> bool:
        """Naming the tool that must be called is how an output was asked for before APIs had a format."""
        choice = keyword_of(call, "tool_choice") or keyword_of(call, "function_call")
        containers = self._evaluator.containers
        literals = [one for one in containers.literals(choice, None) if isinstance(one, Code)] if choice else []
        return any(
            key in ("name", "function")
            for one in literals
            if is_mapping(one.node)
            for key, _ in containers.entries(one)
        )

    def _mode(self, call: ast.Call, callees: list[Value]) -> Facts:
        makers = [code.node for callee in callees if isinstance(callee, External) for code in callee.calls]
        facts: dict[str, object] = {}
        for maker in (*makers, call):
            assert isinstance(maker, ast.Call)
            if chosen := keyword_of(maker, "mode") or keyword_of(maker, "method"):
                names = {name for value in self._evaluator.values(chosen) if (name := _label(value))}
                facts.update(catalog().modes.get(names.pop(), {}) if len(names) == 1 else {"target": None})
        if last_name(call.func) != "create" and (strict := keyword_of(call, "strict")):
            facts["strict"] = strictness(self._evaluator, Code(strict))
        return facts

    def _target(self, call: ast.Call, callees: list[Value], spelling: Spelling) -> str | None:
        known = [callee for callee in callees if not isinstance(callee, Member | Parameter)]
        if known and all(isinstance(callee, External) for callee in known):
            made = (External(f"{one.name}()", (*one.calls, Code(call))) for one in known if isinstance(one, External))
            target = _agreed(self._of_client(client, 0) for client in made)
        else:
            target = self._of_untraced(call, spelling)
        models = self._evaluator.constants(keyword_of(call, "model"))
        if target == "openai" and models:
            # Another vendor's model on a plain OpenAI client means that the environment redirects it.
            named = _agreed(_by_model(str(model)) for model in models)
            return named if named in ("openai", "openai-finetuned") else None
        return target

    def _of_untraced(self, call: ast.Call, spelling: Spelling) -> str | None:
        via = spelling.send.get("via")
        if via not in ("openai", "anthropic", "none") or self._mentions(_REDIRECTIONS):
            return None
        models = self._evaluator.constants(keyword_of(call, "model"))
        return _agreed(_by_model(str(model)) for model in models) if models else None if via == "none" else via

    def _of_client(self, client: External, depth: int) -> str | None:
        steps = [step.removesuffix("()") for step in client.name.split(".")]
        for target, vendor in catalog().vendors.items():
            if not set(steps).isdisjoint(vendor.clients):
                return self._unless_redirected(target, client, vendor.clients)
        if steps[0] == "agents":
            return self._of_openai_agent(client)
        for call, frame in client.calls if depth < _MAX_ADAPTERS else ():
            assert isinstance(call, ast.Call)
            if last_name(call) in _TAKES_A_MODEL or last_name(call).startswith(("from_", "patch", "apatch", "wrap_")):
                return self._of_adapter(call, frame, depth)
        own = next((name for name, vendor in catalog().vendors.items() if vendor.package == steps[0]), None)
        return self._unless_redirected(own, client, ["Client", "AsyncClient"]) if own else None

    def _unless_redirected(self, target: str, client: External, classes: Iterable[str]) -> str | None:
        makers = [code for code in client.calls if last_name(code.node) in classes]
        if not makers:
            return None if target in ("openai", "anthropic") and self._mentions(_REDIRECTIONS) else target
        maker, frame = makers[0]
        assert isinstance(maker, ast.Call)
        if target not in _REDIRECTABLE:
            return target
        address = next(filter(None, (keyword_of(maker, name) for name in _ADDRESS_KEYWORDS)), None)
        if address is None or is_none(address):
            return None if any(keyword.arg is None for keyword in maker.keywords) else target
        urls = self._evaluator.constants(address, frame) or [""]
        return _agreed(_by_host(str(url)) for url in urls) or (target if target == "ollama" else None)

    def _of_adapter(self, call: ast.Call, frame: Frame | None, depth: int) -> str | None:
        """A call that wraps a client, or picks one by the name of a model."""
        inner = keyword_of(call, "model") or keyword_of(call, "client") or next(iter(call.args), None)
        if inner is None or any(keyword_of(call, name) for name in (*_ADDRESS_KEYWORDS, "model_provider")):
            return None
        return _agreed(self._of_models(inner, frame, depth))

    def _of_models(self, node: ast.expr, frame: Frame | None, depth: int) -> Iterator[str | None]:
        for value in self._evaluator.values(node, frame):
            match value:
                case Code(ast.Constant(str() as model)):
                    yield _by_model(model)
                case External():
                    yield self._of_client(value, depth + 1)
                case Member():
                    pass
                case _:
                    yield None

    def _of_openai_agent(self, agent: External) -> str | None:
        call, frame = agent.calls[0]
        assert isinstance(call, ast.Call)
        if self._mentions(_AGENTS_REDIRECTIONS):
            return None
        model = keyword_of(call, "model")
        named = _agreed(self._of_models(model, frame, 0)) if model else "openai"
        return named if named in ("openai", "openai-finetuned") else None

    def _mentions(self, words: Iterable[str]) -> bool:
        return any(self._program.files_with(word) for word in words)


def strictness(evaluator: Evaluator, switch: Code) -> bool | None:
    assert isinstance(switch.node, ast.expr)
    values = evaluator.constants(switch.node, switch.frame)
    return values[0] if values and len(values) == 1 and isinstance(values[0], bool) else None


def _label(value: Value) -> str | None:
    if isinstance(value, External):
        return value.name.rpartition(".")[2]
    return str(value.node.value) if isinstance(value, Code) and isinstance(value.node, ast.Constant) else None


def _agreed(targets: Iterable[str | None]) -> str | None:
    distinct = set(targets)
    return distinct.pop() if len(distinct) == 1 else None


def _by_model(model: str) -> str | None:
    vendors = catalog().vendors.items()
    matches = [(len(prefix), name) for name, vendor in vendors for prefix in vendor.models if model.startswith(prefix)]
    return max(matches)[1] if matches else None


def _by_host(url: str) -> str | None:
    return next((name for name, vendor in catalog().vendors.items() if any(host in url for host in vendor.hosts)), None)
