import textwrap

import pytest

from schemalint.config import Config
from schemalint.project import Project
from schemalint.tree.memory import MemoryTree

IMPORTS = 'import { z } from "zod"; import { generateObject, generateText, Output, tool } from "ai";\n'


@pytest.fixture
def scripts():
    """A project in memory. One text is `a.ts`, after a first line that imports Zod and the AI SDK."""

    def build(main="", others=None, **config):
        texts = {"a.ts": IMPORTS + textwrap.dedent(main).lstrip("\n")} if main else {}
        texts |= {path: textwrap.dedent(text).lstrip("\n") for path, text in (others or {}).items()}
        return Project(MemoryTree(texts), Config.model_validate(config))

    return build
