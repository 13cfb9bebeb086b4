"""What `verify` returns. Fields and enum values go by their names in the newest version."""

from dataclasses import dataclass, field
from math import prod
from typing import ClassVar, Literal

from schemalint.config.lint import FailOn
from schemalint.config.verify import VerifySettings
from schemalint.contracts.cases import Case
from schemalint.lint.finding import SEVERITY_RANK, Finding
from schemalint.result import Result
from schemalint.schema import Location, Schema
from schemalint.schema.pointer import Json
from schemalint.verify.decoding.request import Completion, ModelInfo
from schemalint.verify.prompting.origin import Origin
from schemalint.verify.statistics import wilson_interval

Mode = Literal["masked", "unmasked", "reasoning", "recorded"]
Verdict = Literal["better", "worse", "inconclusive"]
FloorVerdict = Literal["met", "missed", "inconclusive"]
Metric = Literal["parsed", "valid", "score", "accuracy", "abstention", "false_abstention", "missed_items"]

OUTPUT_METRICS: tuple[Metric, ...] = ("parsed", "valid")
FIELD_METRICS: tuple[Metric, ...] = ("score", "accuracy", "abstention", "false_abstention", "missed_items")
# How a confusion table names the expected value of an absent field, and any abstention.
NO_ANSWER = "(no answer)"


def display_name(schema: Schema) -> str:
    """A file may be named for its version, so its title says more."""
    title = schema.outline.root.keywords.get("title")
    return title if not schema.name and isinstance(title, str) and title else schema.short_name


@dataclass(frozen=True)
class DerivedCase(Case):
    """Made from an input, so that one field has no answer: its value was removed, or its label is `withheld`."""

    made_from: str = ""
    withheld: str | None = None

    @property
    def origin(self) -> str:
        return self.made_from

    @property
    def field(self) -> str:
        return self.absent[0]


@dataclass(frozen=True)
class Rate:
    """The 95% interval counts `cases`, not `total`: repeats of one case are not independent."""

    hits: int = 0
    total: int = 0
    cases: int = 0

    @property
    def value(self) -> float:
        return self.hits / self.total if self.total else 0.0

    @property
    def low(self) -> float:
        return wilson_interval(self.value, self.cases)[0]

    @property
    def high(self) -> float:
        return wilson_interval(self.value, self.cases)[1]


@dataclass(frozen=True)
class Mark:
    """One labelled value of an output, judged. When it is `absent`, abstaining is what is `right`."""

    field: str
    expected: Json
    actual: Json
    absent: bool
    right: bool
    abstained: bool
    # For a list: how many items were expected, and how many of those the output lacks.
    items: int = 0
    missed: int = 0
    # False where the input is only known to have some answer, so that any value is right.
    is_known: bool = True


@dataclass(frozen=True)
class Written:
    """One value of an output, labelled or not. `in_input` is None for a value that is not meant to be copied."""

    field: str
    value: Json
    abstained: bool
    in_input: bool | None = None


@dataclass(frozen=True)
class Output:
    """`valid` is None when it could not be told; `problem` says why, or why the output is not valid."""

    case: Case
    repeat: int
    completion: Completion
    parsed: bool = False
    valid: bool | None = False
    problem: str | None = None
    # Both by field. A field inside a list has an entry for each item.
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    written: dict[str, list[Written]] = field(default_factory=dict)
    # What the model wrote before its answer, in the reasoning mode.
    reasoning: str | None = None


@dataclass(frozen=True)
class Example:
    """A case, with a field's value in one run or in two."""

    case: Case
    values: tuple[Json, ...]


@dataclass(frozen=True)
class Baseline:
    """What always giving the commonest right answer would get."""

    answer: Json
    accuracy: Rate


@dataclass(frozen=True)
class NumericError:
    """Over the `total` outputs that gave a number where one was expected. A positive `bias` is too high."""

    mean: float
    bias: float
    total: int


@dataclass(frozen=True)
class Latency:
    """In seconds."""

    median: float
    p95: float


@dataclass(frozen=True)
class FieldResult:
    path: str
    location: Location
    has_escape: bool
    is_enum: bool
    # By metric, those for which there are labels.
    rates: dict[Metric, Rate]
    baseline: Baseline | None
    # For an enum: how often each expected value (outer) was answered with each value (inner).
    confusion: dict[str, dict[str, int]]
    in_escape: Rate
    escape_examples: tuple[Example, ...]
    not_in_input: Rate
    not_in_input_examples: tuple[Example, ...]
    # Means for one output.
    tokens: float | None
    # Means over "all" outputs and, where there are labels, over the "absent" and the "present" ones.
    escape_probability: dict[str, float]
    error: NumericError | None = None
    # Of the pairs of repeats of one case.
    agreement: Rate = Rate()
    # How the cases behind its rates were made, if they had no labels.
    derived: Literal["removed", "withheld"] | None = None


@dataclass(frozen=True)
class Run:
    """One version with one model, prompt and mode, which `label` tells apart. Failed requests are in no rate."""

    label: str
    version: str
    mode: Mode
    target: str | None
    shots: int
    shots_offered: int
    parsed: Rate
    valid: Rate
    truncated: Rate
    refused: Rate
    # Outputs that parse and that the schema forbids. Under a mask, the grammar let them through.
    forbidden: Rate
    tokens: float | None
    fields: dict[str, FieldResult]
    outputs: tuple[Output, ...] = field(repr=False)
    # With `--fixes`, the findings whose repairs this version has.
    fixes: tuple[Finding, ...] = ()
    # What a local mask allowed between JSON tokens.
    whitespace: Literal["free", "fixed"] | None = None
    # None for recorded outputs, which alone have the two figures after it.
    model: ModelInfo | None = None
    input_tokens: float | None = None
    latency: Latency | None = None
    prompt: Origin | None = None
    # The outputs for derived cases, which count only in the rates of their fields.
    derived: tuple[Output, ...] = field(default=(), repr=False)
    # Whether some of its worked examples are derived.
    is_taught: bool = False

    @property
    def all_outputs(self) -> tuple[Output, ...]:
        return (*self.outputs, *self.derived)

    @property
    def reused(self) -> int:
        """How many outputs are a server's answers from an earlier run."""
        return sum(output.completion.reused for output in self.all_outputs)


@dataclass(frozen=True)
class Comparison:
    """A metric in the runs labelled `old` and `new`, on the cases that both have.

    `low`, `high` and `p_value` allow for the number of like comparisons. Only a `gate` can fail the run.
    """

    old: str
    new: str
    metric: Metric
    field: str | None
    cases: int
    # The cases on which the metric rose, and fell.
    rose: int
    fell: int
    delta: float
    low: float
    high: float
    p_value: float
    verdict: Verdict
    gate: bool

    @property
    def decides(self) -> bool:
        """Whether a verdict rests on it. A rise in valid outputs is not "better", since any looser schema has one."""
        return self.metric == "score" or (not self.field and self.verdict == "worse")


@dataclass(frozen=True)
class Disagreement:
    """The outputs for which two runs wrote different values in a field, each as an example."""

    old: str
    new: str
    field: str
    rate: Rate
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class FloorCheck:
    """A rate below its floor by no more than chance could explain is inconclusive."""

    metric: Metric
    field: str | None
    floor: float
    rate: Rate
    verdict: FloorVerdict


@dataclass(frozen=True)
class Verification:
    """One schema, whose newest version is `schema`. Its runs come oldest version first."""

    schema: Schema = field(repr=False)
    runs: tuple[Run, ...]
    comparisons: tuple[Comparison, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()
    floors: tuple[FloorCheck, ...] = ()
    # Why the figures may mean less than they seem to.
    warnings: tuple[str, ...] = ()
    # The derived worked examples that were tried.
    examples: tuple[Case, ...] = ()

    @property
    def name(self) -> str:
        return display_name(self.schema)

    @property
    def regressions(self) -> list[Comparison]:
        return [comparison for comparison in self.comparisons if comparison.gate and comparison.verdict == "worse"]

    @property
    def missed_floors(self) -> list[FloorCheck]:
        return [check for check in self.floors if check.verdict == "missed"]

    @property
    def judged(self) -> tuple[str, str] | None:
        """The labels of the runs that the verdict is about: the last two versions, or the schema and all its fixes."""
        fixed = {(self.runs[0].label, run.label) for run in self.runs if run.fixes and not run.is_taught}
        pairs = [(one.old, one.new) for one in self.comparisons if one.gate or (one.old, one.new) in fixed]
        return pairs[-1] if pairs else None

    @property
    def verdict(self) -> Verdict | None:
        """None when no runs are `judged`, or when two versions have no score and no fall."""
        judged = self.judged
        verdicts = {one.verdict for one in self.comparisons if (one.old, one.new) == judged and one.decides}
        if judged and self.runs[-1].fixes:
            verdicts.add("inconclusive")
        order: tuple[Verdict, ...] = ("worse", "better", "inconclusive")
        return next((verdict for verdict in order if verdict in verdicts), None)


@dataclass(frozen=True)
class ChainStep:
    """`valid` is None for a call whose schema was not verified."""

    call: str
    valid: Rate | None


@dataclass(frozen=True)
class Chain:
    """Calls of which each feeds the next."""

    steps: tuple[ChainStep, ...]

    @property
    def rates(self) -> list[Rate]:
        return [step.valid for step in self.steps if step.valid]

    @property
    def chance(self) -> float:
        """That every measured step is valid, if they fail independently."""
        return prod(rate.value for rate in self.rates)


@dataclass(frozen=True, kw_only=True)
class VerifyResult(Result):
    command: ClassVar[str] = "verify"

    # The first, if several were compared.
    model: ModelInfo | None = None
    settings: VerifySettings = field(default_factory=VerifySettings)
    schemas: tuple[Verification, ...] = ()
    chains: tuple[Chain, ...] = ()
    findings: tuple[Finding, ...] = ()
    # The measures that this model, server or file cannot give.
    unavailable: tuple[str, ...] = ()
    fail_on: FailOn = "warning"

    @property
    def unheeded(self) -> set[str]:
        """The settings that the server would not follow."""
        runs = (run for verified in self.schemas for run in verified.runs)
        return {name for run in runs for output in run.outputs for name in output.completion.unheeded}

    @property
    def schema_ids(self) -> list[str]:
        return [verified.schema.id for verified in self.schemas]

    @property
    def failed(self) -> bool:
        if self.fail_on == "never":
            return False
        return any(schema.regressions or schema.missed_floors for schema in self.schemas) or any(
            SEVERITY_RANK[finding.severity] >= SEVERITY_RANK[self.fail_on] for finding in self.findings
        )
