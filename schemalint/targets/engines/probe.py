"""Look for outputs on which an installed engine and a schema disagree. The referee confirms each one."""

import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from jsonschema import ValidationError

from schemalint.schema import Node, Outline
from schemalint.schema.dialects import with_nullable
from schemalint.schema.referee import CannotValidate, Referee
from schemalint.targets.engines import candidates
from schemalint.targets.engines.blame import Blame
from schemalint.targets.engines.process import EngineAnswer, EngineProcess, as_output
from schemalint.targets.judge import Ruling

_MOST_RULINGS = 25
_SAMPLES = 24


class Proof(NamedTuple):
    """An output that is invalid and gets through, or is valid and does not. With no `keyword` it is not JSON."""

    verdict: Literal["ignored", "blocks"]
    node: Node
    keyword: str | None
    output: str


class Probe:
    """`trial` says whether the engine takes the schema at all."""

    def __init__(self, engine: EngineProcess, outline: Outline) -> None:
        self.engine = engine
        self.outline = outline
        self.trial: EngineAnswer = engine.trial(outline.document)
        refereed = Outline(with_nullable(outline.document))
        self._referee = Referee(refereed.document, formats=True)
        # The referee's errors hold the subschema that was broken, and not its place.
        self._pointers = {id(node.value): pointer for pointer, node in refereed.nodes.items() if node.keywords}

    def proofs(self, rulings: Sequence[Ruling]) -> list[Proof]:
        """One for each ruling that the solver can prove, and one for each further fault that random outputs show."""
        aimed = [proof for ruling in rulings[:_MOST_RULINGS] for proof in self._aimed_at(ruling, rulings)]
        drawn = sorted(self.engine.trial(self.outline.document, samples=_SAMPLES).samples, key=len)
        blame = Blame(rulings)
        first: dict[tuple[Node, str | None], Proof] = {}
        for proof in (*aimed, *(proof for output in drawn for proof in self._faults(output, blame))):
            first.setdefault((proof.node, proof.keyword), proof)
        return list(first.values())

    def _aimed_at(self, ruling: Ruling, rulings: Sequence[Ruling]) -> Iterator[Proof]:
        node, keyword, document = ruling.node, ruling.keyword, self.outline.document
        if ruling.fact.verdict == "ignored" and keyword in node.keywords:
            dropped = [other.keyword for other in rulings if other.node is node and other.fact.verdict == "ignored"]
            for value in candidates.breaking(node, keyword, dropped):
                if self._referee.accepts(value) is False and self._admits(document, value):
                    yield Proof("ignored", node, keyword, as_output(value))
                    return
        elif ruling.fact.verdict == "blocks" and keyword == "pattern":
            for value in candidates.matching_in_part(node):
                # Without the pattern the same output must get through, or something else is to blame.
                is_shut_out = self._referee.accepts(value) and self._admits(document, value) is False
                if is_shut_out and self._admits(candidates.without(node, [keyword]), value):
                    yield Proof("blocks", node, keyword, as_output(value))

    def _admits(self, document: object, value: object) -> bool | None:
        return next(iter(self.engine.trial(document, [as_output(value)]).admitted), None)

    def _faults(self, output: str, blame: Blame) -> Iterator[Proof]:
        """What is wrong with an output that the mask let through."""
        try:
            errors = self._referee.errors(json.loads(output, parse_float=_exact_float))
        except (CannotValidate, ArithmeticError, RecursionError):
            return
        except ValueError:
            yield Proof("ignored", self.outline.root, None, output)
            return
        for error in errors:
            cause = blame.cause(self._node_of(error.schema), str(error.validator or "type"))
            if cause and not _is_rounding(error):
                yield Proof("ignored", *cause, output)

    def _node_of(self, subschema: object) -> Node:
        return self.outline.at(self._pointers.get(id(subschema), "")) or self.outline.root


def _is_rounding(error: ValidationError) -> bool:
    """A binary float is seldom an exact multiple, whatever its digits say."""
    return error.validator == "multipleOf" and not Fraction(str(error.instance)) % Fraction(str(error.validator_value))


def _exact_float(digits: str) -> float:
    """A number that rounds on the way in could break a bound that its digits keep."""
    if Decimal(repr(number := float(digits))) != Decimal(digits):
        raise FloatingPointError(digits)
    return number
