import pytest

LLM = """
from typing import Generic, TypeVar, get_args
from openai import OpenAI

client = OpenAI()
In, T = TypeVar("In"), TypeVar("T")

def send(text, shape):
    return client.responses.parse(input=text, text_format=shape)

def ask(text, kind, example=None):
    return send(text, shape=kind)

def relay(**options):
    return ask("", **options)

class Extractor:
    def __init__(self, example, kind):
        self.kind = kind

    def run(self):
        return ask("", self.kind)

class Step(Generic[In, T]):
    given: type[In]
    wanted: type[T]

    def run(self):
        return ask("", self.wanted)

class Typed(Generic[In, T]):
    def run(self):
        return ask("", get_args(self.__orig_bases__[0])[1])
"""


@pytest.mark.parametrize(
    "code",
    [
        "ask('', Out, Other)",
        "import llm as gateway\ngateway.ask('', kind=Out)",
        "from llm import ask as query\nquery('', Out)",
        "relay(kind=Out, example=Other)",
        "options = {'kind': Out}\nask('', **options)",
        "options = {}\noptions['kind'] = Out\nask('', **options)",
        "KINDS = {'a': Out}\ndef f(name):\n    ask('', KINDS[name])",
        "KINDS = {'a': Out, 'b': Other}\nask('', KINDS['a'])",
        "for kind in [Out]:\n    ask('', kind)",
        "kind = Other\nkind = Out\nask('', kind)",
        "def pick():\n    return Out\nask('', pick())",
        "def same(x):\n    return x\nsame(Other)\nask('', same(Out))",
        "def f(kind=Out):\n    ask('', kind)",
        "asyncio.to_thread(ask, '', Out)",
        "functools.partial(ask, kind=Out)",
        "Extractor(Other, Out).run()",
        "class Mine(Extractor):\n    def __init__(self):\n        super().__init__(Other, Out)",
        "class Mine(Step):\n    given = Other\n    wanted = Out",
        "class Mine(Step[Other, Out]): ...",
        "class Mine(Typed[Other, Out]): ...",
    ],
)
def test_a_class_is_followed_through_wrappers(discover, code):
    found = discover("from llm import *\n" + code, llm=LLM)
    assert [(schema.name, schema.sends[0].route.target) for schema in found.schemas] == [("Out", "openai")]
    assert not found.unresolved


PROVIDERS = """
import anthropic, openai

class Provider:
    def answer(self, shape): ...

class First(Provider):
    def answer(self, shape):
        return openai.OpenAI().responses.parse(text_format=shape)

class Second(Provider):
    def answer(self, shape):
        return anthropic.Anthropic().messages.parse(output_format=shape)
"""


@pytest.mark.parametrize(
    ("declared", "targets"), [(": Provider", "openai anthropic"), ("", "openai anthropic"), (": Second", "anthropic")]
)
def test_an_interface_has_a_route_for_each_provider_that_it_may_be(discover, declared, targets):
    (schema,) = discover(f"from llm import *\ndef f(p{declared}):\n    p.answer(Out)", llm=PROVIDERS).schemas
    assert [send.route.target for send in schema.sends] == targets.split()


def test_an_unknown_argument_is_unresolved_where_it_is_passed(discover):
    (call,) = discover("from llm import ask\nask('', plugins.load())", llm=LLM).unresolved
    assert (call.location.path, call.location.line) == ("app.py", 3)


def test_a_class_method_sends_the_class_that_it_is_called_on(discover):
    found = discover("""
        from pydantic import BaseModel
        class Asked(BaseModel):
            @classmethod
            def ask(cls, llm):
                return llm.with_structured_output(cls)
        class Used(Asked):
            a: str
        class Idle(Asked):
            a: str
        Used.ask(llm)
    """)
    assert [schema.name for schema in found.schemas] == ["Used"]


def test_calls_in_tests_do_not_count(discover):
    assert not discover("", llm=LLM, tests__test_a="import llm, models\nllm.ask('', models.Out)").schemas


def test_markers_add_and_remove_classes(discover):
    found = discover("""
        from pydantic import BaseModel
        # schemalint: output target=groq via=none
        class Marked(BaseModel):
            a: str
        class Sent(BaseModel):  # schemalint: not-output
            a: str
        llm.with_structured_output(Sent)
    """)
    assert [(s.name, s.sends[0].route.target, s.sends[0].route.via) for s in found.schemas] == [
        ("Marked", "groq", "none")
    ]


@pytest.mark.parametrize(
    ("setting", "code", "names"),
    [
        ("calls = [{callee = 'acme.fill', position = 1}]", "from acme import fill\nfill(Other, Out)", ["Out"]),
        ("calls = [{callee = 'fill', keyword = 'form'}]", "def f(x):\n    api.fill(form=x)\nf(Out)", ["Out"]),
        ("calls = [{callee = 'acme.fill'}]", "from other import fill\nfill(Out)", []),
        ("attributes = ['form']", "class Job:\n    form = Out", ["Out"]),
        ("modules = ['models.py']", "", ["Other", "Out"]),
    ],
)
def test_config_names_outputs(discover, setting, code, names):
    found = discover(code, config=f"[tool.schemalint.discovery]\n{setting}")
    assert [schema.name for schema in found.schemas] == names


@pytest.mark.parametrize(
    "code",
    [
        "a = b\nb = a\nask('', a)",
        "def f(x):\n    return f(f(x))\nask('', f(None))",
        "class A(A):\n    def f(self):\n        ask('', self.x.y)",
        "def f():\n    x = [\n1]\n    ask('', None)",
        "def broken(:\n    ask('', Other)",
        "def f():\n    x = " + "1 + " * 900 + "1\n    ask('', None)",
        "def f():\n    '''\ndef g():\n    ask('', Other)\n'''",
        "d = {**d}\nask('', **d)\nask('', d.get())\nask(*a)",
    ],
)
def test_odd_code_does_not_hide_the_rest(discover, code):
    found = discover(
        "from llm import ask\nask('', Out)", llm=LLM, odd=f"from llm import ask\nfrom models import *\n{code}\n"
    )
    assert [schema.name for schema in found.schemas] == ["Out"]


def test_the_cache_follows_edits_to_any_file_on_the_route(discover):
    def sends(code, **files):
        return [
            (s.name, send.route.target, send.location.line) for s in discover(code, **files).schemas for send in s.sends
        ]

    call = "from llm import ask\nfrom kinds import KIND\nask('', KIND)"
    out, other = "from models import Out as KIND", "from models import Other as KIND"
    assert sends(call, llm=LLM, kinds=out) == sends(call) == [("Out", "openai", 4)]
    assert sends(call, kinds=other) == [("Other", "openai", 4)]
    assert sends("\n" + call, llm=LLM.replace("OpenAI", "AzureOpenAI")) == [("Other", "azure", 5)]
    assert sends("") == []
    assert sends("import llm\nclass Mine(llm.Step):\n    wanted = Out") == [("Out", "azure", 4)]


def test_a_common_name_is_followed_through_the_modules_that_pass_it_on(discover):
    namesakes = {f"other{number}": "def ask(a, b): ...\nask('', Other)" for number in range(6)}
    found = discover("from facade import ask\nask('', Out)", llm=LLM, facade="from llm import *", **namesakes)
    assert [schema.name for schema in found.schemas] == ["Out"]
