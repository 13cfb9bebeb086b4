"""Each engine with its default options, over a vocabulary of single bytes. Only the worker imports an engine."""

from collections.abc import Callable, Generator
from typing import ClassVar, NamedTuple

END = 256
_BYTES = [bytes([byte]) for byte in range(END)]
_TOKENS = [*_BYTES, b"<end>"]


MaskSteps = Generator[list[int], int, None]


class Mask(NamedTuple):
    grammar: Callable[[], str]
    # Whether a model could write this whole output.
    admits: Callable[[bytes], bool]
    # Yields the tokens that may come next, and is sent the one that was chosen.
    steps: Callable[[], MaskSteps]


# Takes a schema as JSON text, and raises if the engine refuses it.
MaskCompiler = Callable[[str], Mask]


def _set_bits(bitmask: bytes) -> list[int]:
    return [token for token in range(len(_TOKENS)) if bitmask[token // 8] >> token % 8 & 1]


def _xgrammar() -> MaskCompiler:
    import xgrammar

    vocabulary = xgrammar.TokenizerInfo(_TOKENS, stop_token_ids=[END])
    compiler = xgrammar.GrammarCompiler(vocabulary, max_threads=1, cache_enabled=False)

    def compile_schema(schema: str) -> Mask:
        compiled = compiler.compile_json_schema(schema)

        def admits(output: bytes) -> bool:
            matcher = xgrammar.GrammarMatcher(compiled)
            return bool(matcher.accept_string(output) and matcher.accept_token(END))

        def steps() -> MaskSteps:
            matcher, bitmask = xgrammar.GrammarMatcher(compiled), xgrammar.allocate_token_bitmask(1, len(_TOKENS))
            while True:
                matcher.fill_next_token_bitmask(bitmask)
                matcher.accept_token((yield _set_bits(bitmask.numpy().tobytes())))

        return Mask(lambda: str(xgrammar.Grammar.from_json_schema(schema)), admits, steps)

    return compile_schema


class _ByteTokenizer:
    eos_token_id = END
    bos_token_id = None
    tokens = _TOKENS
    special_token_ids: ClassVar = [END]

    def __call__(self, text: bytes) -> list[int]:
        return list(text)


def _llguidance() -> MaskCompiler:
    from llguidance import LLMatcher, LLTokenizer, TokenizerWrapper

    vocabulary = LLTokenizer(TokenizerWrapper(_ByteTokenizer()))

    def compile_schema(schema: str) -> Mask:
        grammar = LLMatcher.grammar_from_json_schema(schema)
        start = LLMatcher(vocabulary, grammar, log_level=0)
        if start.is_error():
            raise ValueError(start.get_error())

        def admits(output: bytes) -> bool:
            matcher = start.deep_copy()
            return bool(matcher.consume_tokens(list(output)) and matcher.is_accepting())

        def steps() -> MaskSteps:
            matcher = start.deep_copy()
            while True:
                allowed = _set_bits(matcher.compute_bitmask())
                matcher.consume_token((yield [] if matcher.is_error() else allowed))

        return Mask(lambda: str(grammar), admits, steps)

    return compile_schema


def _outlines() -> MaskCompiler:
    from outlines_core import Index, Vocabulary
    from outlines_core.json_schema import build_regex_from_schema

    vocabulary = Vocabulary(END, {token: [byte] for byte, token in enumerate(_BYTES)})

    def compile_schema(schema: str) -> Mask:
        regex = build_regex_from_schema(schema)
        automaton = Index(regex, vocabulary)

        def admits(output: bytes) -> bool:
            state = automaton.get_initial_state()
            for byte in output:
                if (state := automaton.get_next_state(state, byte)) is None:
                    return False
            return bool(automaton.is_final_state(state))

        def steps() -> MaskSteps:
            state = automaton.get_initial_state()
            while True:
                state = automaton.get_next_state(state, (yield sorted(automaton.get_allowed_tokens(state) or ())))

        return Mask(lambda: str(regex), admits, steps)

    return compile_schema


class Package(NamedTuple):
    distribution: str
    module: str
    load: Callable[[], MaskCompiler]


PACKAGES = {
    "llguidance": Package("llguidance", "llguidance", _llguidance),
    "outlines": Package("outlines-core", "outlines_core", _outlines),
    "xgrammar": Package("xgrammar", "xgrammar", _xgrammar),
}
