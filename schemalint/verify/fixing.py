"""The versions that `--fixes` tries: a schema with each repair that `check` proposes, and with all of them."""

from collections.abc import Sequence
from contextlib import suppress

from schemalint.languages.editing.patch import Declined
from schemalint.lint.engine import check
from schemalint.lint.finding import Finding
from schemalint.lint.fixes.document import repaired
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.records import replace
from schemalint.verify.variants import Variant


def fixed_variants(project: Project, base: Variant, options: CheckOptions) -> list[Variant]:
    """Findings in the baseline count: whether to fix one at last is just what is being asked."""
    findings = check(project, [base.schema], replace(options, use_baseline=False)).findings
    variants: list[Variant] = []
    for finding in {finding.repair: finding for finding in findings if finding.repair}.values():
        with suppress(Declined):
            variants.append(_with(base, [finding], f"fix {len(variants) + 1}"))
    if len(variants) > 1:
        with suppress(Declined):
            variants.append(_with(base, [variant.fixes[0] for variant in variants], "all fixes"))
    return variants


def _with(base: Variant, findings: Sequence[Finding], label: str) -> Variant:
    document = base.schema.document
    # Inner repairs go first, since an outer one can move the node that they name.
    for finding in sorted(findings, key=lambda finding: -finding.pointer.count("/")):
        document = repaired(document, finding.repair) if finding.repair else document
    return replace(base, label=label, schema=replace(base.schema, document=document), fixes=tuple(findings))
