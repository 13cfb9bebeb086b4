"""The local decoder: on a real model, and on tiny random ones of other architectures."""

import copy
import json
from dataclasses import asdict

import pytest
import torch
import transformers
import xgrammar

from schemalint.config.verify import VerifySettings
from schemalint.errors import SchemalintError
from schemalint.records import replace
from schemalint.verify.decoding.escapes import Watch
from schemalint.verify.decoding.local import widening
from schemalint.verify.decoding.local.engine import Engine
from schemalint.verify.decoding.local.fbgemm import has_fbgemm
from schemalint.verify.decoding.local.grammar import Grammar, compile_schema
from schemalint.verify.decoding.local.loading import choose_device, load_engine
from schemalint.verify.decoding.local.locating import locate
from schemalint.verify.decoding.local.packed import PackedRunner, packed_runner
from schemalint.verify.decoding.local.plain import PlainRunner
from schemalint.verify.decoding.local.runner import Feed
from schemalint.verify.decoding.request import Message, Request, Sampling
from tests.samples import closed
from tests.verify.samples import MODEL, NULLABLE, STRING, array, enum

pytestmark = [pytest.mark.model, pytest.mark.xdist_group("model"), pytest.mark.usefixtures("one_thread")]

SMALL = {"vocab_size": 49152, "hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.3}
ATTENTION = {**SMALL, "intermediate_size": 32, "num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 8}
OPENING = (Message("user", "I live in Rome."), Message("assistant", '{"city": "Rome", "size": "large"}'))
PLACE = closed(city=NULLABLE, size=enum("large", "largest", "small", "other"))
INPUTS = ("Oslo.", "I have moved to a small town called Bad Säckingen.", "No idea")


def asking(schema, inputs=INPUTS, max_tokens=24, **options):
    return [Request((*OPENING, Message("user", text)), json.dumps(schema), max_tokens, **options) for text in inputs]


def decoded(engine, requests):
    return [completion for _, completion in sorted(engine.decode(requests))]


def tiny(kind, **options):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **options)
    return transformers.AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)


@pytest.fixture(scope="module")
def folder():
    return locate(MODEL, None, print).folder


@pytest.fixture(scope="module")
def engine(folder):
    return load_engine(folder, MODEL, VerifySettings(device="cpu"))


@pytest.fixture(scope="module")
def reference(folder):
    return transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)


@pytest.fixture
def quick(engine):
    """A random model, which writes the oddest tokens that the mask allows."""
    return Engine(packed_runner(tiny("llama", **ATTENTION), 64), engine.vocabulary, 200, feed_forced=True)


def test_without_forced_tokens_the_outputs_are_those_of_generate(engine, reference):
    requests, tokenizer = asking(PLACE), engine.vocabulary.tokenizer
    compiled, expected = compile_schema(requests[0].schema, engine.vocabulary), []
    for request in requests:
        prompt = tokenizer.apply_chat_template(list(map(asdict, request.messages)), add_generation_prompt=True)
        ids, processors = torch.tensor([prompt["input_ids"]]), [xgrammar.contrib.hf.LogitsProcessor(compiled)]
        [tokens] = reference.generate(ids, do_sample=False, max_new_tokens=24, logits_processor=processors)
        expected.append(tokenizer.decode(tokens[ids.shape[1] :], skip_special_tokens=True))
    slow, fast = (replace(engine, feed_forced=feeds, passes=0) for feeds in (False, True))
    assert isinstance(engine.runner, PackedRunner)
    assert [completion.text for completion in decoded(slow, requests)] == expected
    assert [completion.text for completion in decoded(fast, requests)] == expected
    assert fast.passes < slow.passes * 0.75


@pytest.mark.parametrize(
    ("node", "escape"), [(STRING, "null"), (NULLABLE, "null"), (enum("large", "small"), '"other"')], ids=str
)
def test_the_escapes_probability_is_the_models_own_even_where_it_is_forbidden(engine, reference, node, escape):
    watch = Watch("city", (escape,), tuple(map(json.dumps, node.get("enum", ()))))
    [request] = asking(closed(city=node), ["No idea"], max_tokens=6, watches=(watch,))
    [completion] = decoded(engine, [request])
    start = engine.vocabulary.prompt(request.messages) + engine.vocabulary.split(b'{"city":')
    ending = engine.vocabulary.split(b" " + escape.rstrip('"').encode())
    chances = reference(torch.tensor([start + ending])).logits[0, len(start) - 1 : -1].softmax(-1)
    spelt_usually = float(chances[range(len(ending)), ending].prod())
    assert spelt_usually - 1e-4 <= completion.escape_probability["city"] <= spelt_usually * 1.5 + 0.002


@pytest.mark.parametrize(
    ("chosen", "fed"),
    [
        ([], ['{"', "city", '":']),
        (['{"', "city", '":', ' "', "R", "ome", '"'], [' "', "Rome", '",', ' "', "size", '":', ' "']),
        (['{"', "city", '":', " null"], [" null", ",", ' "', "size", '":', ' "']),
        (['{"', "city", '":', " null", ",", ' "', "size", '":', ' "', "s"], ["small", '"}']),
    ],
)
def test_forced_text_is_split_as_the_tokenizer_would_and_stops_short_of_a_choice(engine, chosen, fed):
    vocabulary = engine.vocabulary
    grammar = Grammar(compile_schema(json.dumps(PLACE), vocabulary), vocabulary)
    tokens = grammar.with_forced([vocabulary.pieces.index(piece.encode()) for piece in chosen])
    assert [vocabulary.pieces[token].decode() for token in tokens][-len(fed) :] == fed


@pytest.mark.parametrize(
    ("kind", "options", "packs"),
    [
        ("llama", ATTENTION, True),
        ("qwen3", ATTENTION, True),
        ("gpt2", {**SMALL, "num_attention_heads": 4}, True),
        ("mistral", {**ATTENTION, "sliding_window": 6}, False),
        ("gemma2", ATTENTION, False),
        ("bloom", {**SMALL, "n_head": 4}, False),
        ("mamba", SMALL, False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_architecture_gets_a_runner_that_gives_its_own_logits(kind, options, packs):
    prefix, first, resplit = list(range(20, 30)), list(range(40, 52)), [*range(40, 50), 7, 8, 9]
    model = tiny(kind, **options)
    expected = [model(torch.tensor([prefix + row])).logits[0, len(prefix) :] for row in (first, resplit)]
    runner = packed_runner(model, 4) or PlainRunner(model)
    runner.share(prefix)
    assert isinstance(runner, PackedRunner) == packs
    for feed, row in (
        (Feed(0, first[:3], 0), 0),
        (Feed(0, first[:9], 3, (4, 8)), 0),
        (Feed(0, first, 9, (9, 11)), 0),
        (Feed(0, resplit, 10, (12,)), 1),
        (Feed(1, first, 0, (11,)), 0),
    ):
        torch.testing.assert_close(runner.forward([feed]), expected[row][list(feed.wanted)], atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("sampling", [Sampling(), Sampling(1.0, 0.9, 50, seed=3)], ids=["greedy", "sampled"])
def test_outputs_do_not_depend_on_the_batch(quick, sampling):
    schema = closed(tags=array(enum("directions", "direct debit", "dire")), note={**STRING, "maxLength": 40})
    inputs = [f"word{n} " * (n * n % 23) for n in range(9)]
    requests = asking(schema, inputs, max_tokens=90, sampling=sampling, watches=(Watch("note", ("null",)),))
    model, together = tiny("llama", **ATTENTION), [completion.text for completion in decoded(quick, requests)]
    cramped = packed_runner(tiny("llama", **ATTENTION), 3)
    cramped.memory = 60_000
    for runner in (PlainRunner(model), cramped):
        assert [completion.text for completion in decoded(replace(quick, runner=runner), requests)] == together
    assert len(set(together)) > 3


def test_rows_that_outgrow_the_memory_are_set_aside_and_finish_the_same(quick):
    requests = [replace(request, schema=None) for request in asking({}, max_tokens=110)]
    roomy, tokens = decoded(quick, requests), quick.tokens_fed
    quick.runner.memory, quick.tokens_fed = 256 * 3 * 90, 0
    assert decoded(quick, requests) == roomy
    assert quick.tokens_fed > tokens


def test_a_seed_decides_a_sample(quick):
    def sample(**options):
        return decoded(quick, asking(PLACE, ["Hi"], sampling=Sampling(**options)))[0].text

    assert sample(temperature=2, seed=1) == sample(temperature=2, seed=1) != sample(temperature=2, seed=2)
    assert sample(temperature=2, top_k=1) == sample(temperature=2, top_p=1e-9) == sample()


def test_a_prompt_longer_than_the_context_is_an_error_for_that_case_alone(quick):
    long, short = decoded(quick, asking(enum("a", "b"), ["word " * 300, "Hi"]))
    assert (long.ending, short.ending) == ("error", "complete")
    assert long.text.endswith("tokens, and the model's context holds 200")


def test_an_output_that_reaches_the_limit_is_truncated(quick):
    [completion] = decoded(quick, asking(closed(text={**STRING, "minLength": 500}), ["Hi"], max_tokens=9))
    assert (completion.ending, completion.tokens) == ("truncated", 9)


def test_an_output_that_is_all_forced_needs_no_pass_unless_it_is_traced(quick):
    requests = asking(closed(kind={"const": "ticket"}), ["Hi"])
    assert (decoded(quick, requests)[0].text, quick.passes) == ('{"kind": "ticket"}', 0)
    steps = decoded(quick, [replace(requests[0], traced=True)])[0].steps
    assert "".join(step.token for step in steps if step.forced) == '{"kind": "ticket"}'


TURNS = "{% for m in messages %}[{{ m.role }}]{{ HEADER if m.role == 'assistant' }}{{ m.content }}[end]{% endfor %}"


@pytest.mark.parametrize(
    ("header", "opening", "ending"),
    [
        ("", "", ""),
        (" ", "", ""),
        ("", "<think>\n", "<think>\n\n</think>\n\n"),
        ("", "<think></think>", "<think></think>"),
        ("<think></think>", "<think>", "<think></think>"),
        ("<|channel|>final<|message|>", "", "<|channel|>final<|message|>"),
    ],
)
def test_the_mask_starts_where_the_templates_answer_does(engine, monkeypatch, header, opening, ending):
    template = TURNS.replace("HEADER", repr(header))
    template += "{% if add_generation_prompt %}[assistant]{{ OPENING }}{% endif %}".replace("OPENING", repr(opening))
    monkeypatch.setattr(engine.vocabulary.tokenizer, "chat_template", template)
    prompt = engine.vocabulary.text(engine.vocabulary.prompt([Message("user", "Hi")]))
    assert prompt.decode() == f"[user]Hi[end][assistant]{ending}"


def test_a_template_that_asks_for_the_date_gets_the_same_one_every_day(engine, monkeypatch):
    template = """{% if strftime_now is defined %}{% set day = strftime_now("%d %b %Y") %}{{ day }}{% endif %}"""
    monkeypatch.setattr(engine.vocabulary.tokenizer, "chat_template", template)
    assert engine.vocabulary.text(engine.vocabulary.prompt([Message("user", "Hi")])) == b"01 Jan 2025"


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_the_best_device_is_chosen(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert (choose_device("auto"), choose_device("cpu")) == (chosen, "cpu")
    if not cuda:
        with pytest.raises(SchemalintError, match="no `cuda` device"):
            choose_device("cuda")


@pytest.mark.parametrize(
    ("kind", "options", "is_narrow"),
    [
        ("llama", {**ATTENTION, "tie_word_embeddings": True}, True),
        ("qwen2", ATTENTION, True),
        ("gemma2", ATTENTION, True),
        ("gpt2", {**SMALL, "num_attention_heads": 4}, True),
        ("mamba", SMALL, False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("with_fbgemm", {False, has_fbgemm()})
def test_weights_kept_in_16_bits_give_the_logits_of_float32(kind, options, is_narrow, with_fbgemm, monkeypatch):
    monkeypatch.setattr(widening, "has_fbgemm", lambda: with_fbgemm)
    narrow, tokens = tiny(kind, **options).bfloat16(), torch.tensor([list(range(20, 30))])
    expected = copy.deepcopy(narrow).float()(tokens).logits
    widening.widen_on_use(narrow)
    torch.testing.assert_close(narrow(tokens).logits, expected, atol=1e-4, rtol=1e-4)
    assert any(weight.itemsize == 2 for weight in narrow.parameters()) == is_narrow


def test_a_weight_that_float16_cannot_hold_keeps_its_value():
    model = tiny("llama", **ATTENTION).bfloat16()
    layer = model.model.layers[0].mlp.up_proj
    layer.weight[0, 0] = 2**20
    widening.widen_on_use(model)
    assert layer(torch.eye(32))[0, 0] == 2**20


def test_keys_and_values_in_16_bits_give_nearly_the_same_logits():
    model, prefix, row = tiny("llama", **ATTENTION).bfloat16(), list(range(20, 170)), list(range(300, 380))
    widening.widen_on_use(model)
    expected = model(torch.tensor([prefix + row])).logits[0, -1:]
    runner = packed_runner(model, 4)
    runner.narrow()
    runner.share(prefix)
    logits = runner.forward([Feed(0, row, 0, (79,))])
    assert 1e-4 < (logits - expected).abs().max() < 0.01 * expected.abs().max()


def test_a_prefix_is_computed_only_from_where_it_leaves_the_last():
    model, fed = tiny("llama", **ATTENTION), []
    prefixes, row = [list(range(20, 170)), [*range(20, 160), 5, 6], list(range(20, 100))], list(range(300, 440))
    expected = [model(torch.tensor([prefix + row])).logits[0, -1:] for prefix in prefixes]
    runner = packed_runner(model, 4)
    model.get_input_embeddings().register_forward_hook(lambda _, given, __: fed.append(given[0].numel()))
    for prefix, logits in zip(prefixes, expected, strict=True):
        runner.share(prefix)
        torch.testing.assert_close(runner.forward([Feed(0, row, 0, (139,))]), logits, atol=1e-3, rtol=1e-3)
    assert fed == [150, 140, 2, 140, 140]
