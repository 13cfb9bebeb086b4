"""No module leads back to itself. Imports inside functions and under `TYPE_CHECKING` count too."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def a_circle(package):
    """Modules of which each imports the next, ending with the first; empty if there are none."""
    graph = grimp.build_graph(package, cache_dir=None)
    modules = sorted(graph.modules)
    try:
        TopologicalSorter({module: graph.find_modules_that_directly_import(module) for module in modules}).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_there_is_no_circle_of_imports():
    assert a_circle("schemalint") == []


@pytest.mark.parametrize("guard", ["def late():", "if TYPE_CHECKING:"])
def test_a_hidden_import_closes_a_circle(workspace, monkeypatch, guard):
    workspace.write("circular/__init__.py", "")
    workspace.write("circular/a.py", "import circular.b\n")
    workspace.write("circular/b.py", f"from typing import TYPE_CHECKING\n{guard}\n    import circular.a\n")
    monkeypatch.syspath_prepend(workspace.root)
    assert set(a_circle("circular")) == {"circular.a", "circular.b"}
