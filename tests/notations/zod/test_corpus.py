"""The reader against real Zod. `make zod-expected` records the expected file."""

import json
from pathlib import Path

import pytest

from schemalint.discovery.model import Scope
from schemalint.project import Project
from schemalint.tree import FolderTree

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected/schemas.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def schemas():
    found = Project(FolderTree(HERE / "corpus")).discover(scope=Scope.EVERYTHING)
    assert not found.errors
    return {schema.id: schema for schema in found.schemas}


@pytest.mark.parametrize("schema_id", EXPECTED)
def test_agrees_with_zod_in_every_key_and_its_order(schemas, schema_id):
    schema = schemas[schema_id]
    assert json.dumps(schema.document) == json.dumps(EXPECTED[schema_id])
    assert not schema.partial


def test_the_corpus_is_large():
    assert len(EXPECTED) >= 100
