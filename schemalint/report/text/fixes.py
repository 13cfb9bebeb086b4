"""The part of `check`'s text report that says what `--fix` did, or shows what it would do."""

import difflib
from collections.abc import Iterator

from schemalint.lint.fixes.outcome import FileChange, Fix, FixResult
from schemalint.report.terminal import Style, Terminal
from schemalint.report.text.excerpt import place
from schemalint.tree import Tree
from schemalint.tree.encoding import as_saved
from schemalint.tree.notebooks import is_notebook, with_code
from schemalint.wording import count

_LINE_STYLES: dict[str, Style] = {"+": "good", "-": "error", "@": "note"}


def lines(result: FixResult, terminal: Terminal) -> Iterator[str]:
    for change in result.changes if result.is_preview else ():
        yield from _diff_lines(_as_saved(change, result.tree), result.tree.display(change.path), terminal)
        yield ""
    for fix in sorted(result.fixes, key=lambda fix: fix.status != "fixed"):
        yield _fix_line(fix, result, terminal)
        for spot, task in fix.by_hand if fix.status == "fixed" else ():
            yield terminal.wrap(f"{place(result.tree, spot)}: {task}", "to do: ", "warning")
    yield terminal.wrap(_summary(result))


def _as_saved(change: FileChange, tree: Tree) -> FileChange:
    """A notebook's diff is of its JSON, so that it can be applied."""
    if not is_notebook(change.path):
        return change
    saved = as_saved(tree.read_bytes(change.path), change.path)
    return FileChange(change.path, *(with_code(saved, code, change.path) for code in (change.before, change.after)))


def _diff_lines(change: FileChange, path: str, terminal: Terminal) -> Iterator[str]:
    yield terminal.paint(f"--- a/{path}", "bold")
    yield terminal.paint(f"+++ b/{path}", "bold")
    for line in list(difflib.unified_diff(_kept_lines(change.before), _kept_lines(change.after)))[2:]:
        # Tabs stay tabs, so that the diff can be applied.
        yield "\t".join(terminal.paint(part, _LINE_STYLES.get(line[0])) for part in line.rstrip("\n").split("\t"))
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _kept_lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + ([last] if last else [])


def _fix_line(fix: Fix, result: FixResult, terminal: Terminal) -> str:
    said = f"{place(result.tree, fix.finding.location)}: {fix.action}" + (f" ({fix.reason})" if fix.reason else "")
    if fix.status == "fixed":
        return terminal.wrap(said, "would fix: " if result.is_preview else "fixed: ", "good")
    return terminal.wrap(said, f"{fix.status}: ", "warning" if fix.status == "unsafe" else "note")


def _summary(result: FixResult) -> str:
    fixed = [fix for fix in result.fixes if fix.status == "fixed"]
    verb = "Would fix" if result.is_preview else "Fixed"
    said = [
        f"{verb} {count(len(fixed), 'finding')} in {count(len(result.changes), 'file')}." if fixed else "Nothing fixed."
    ]
    if unsafe := sum(fix.status == "unsafe" for fix in result.fixes):
        said.append(f"{count(unsafe, 'fix needs', 'fixes need')} --unsafe-fixes.")
    if result.fixable_in_baseline:
        held = count(result.fixable_in_baseline, "fixable finding is", "fixable findings are")
        said.append(f"{held} in the baseline; add --no-baseline to include them.")
    if any(fix.reason for fix in fixed) and not result.is_preview:
        said.append("Run `schemalint diff` to see whom the changes affect.")
    return " ".join(said)
