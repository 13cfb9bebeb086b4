import textwrap

import pytest

from schemalint.project import open_project

MODELS = """
from pydantic import BaseModel

class Out(BaseModel):
    label: str

class Other(BaseModel):
    count: int
"""


@pytest.fixture
def discover(workspace):
    """Discover a project whose `app.py` can use the classes `Out` and `Other`."""

    def run(code, **files):
        workspace.write("pyproject.toml", files.pop("config", ""))
        workspace.write("models.py", MODELS)
        workspace.write("app.py", "from models import Out, Other\n" + textwrap.dedent(code))
        for name, text in files.items():
            workspace.write(name.replace("__", "/") + ".py", text)
        project, paths = open_project()
        return project.discover(paths)

    return run
