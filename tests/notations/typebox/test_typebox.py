"""The reader against real TypeBox. `make zod-expected` records the expected file."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("key", EXPECTED)
def test_agrees_with_typebox_in_every_keyword_and_the_order_of_fields(scripts, key):
    package, name = key.split()
    code = (HERE / "corpus.ts").read_text("utf-8").replace("@sinclair/typebox", package)
    schema = scripts(others={"b.ts": code}).find(f"b.ts::{name}")
    assert (schema.document, schema.partial) == (EXPECTED[key], False)
    assert list(schema.document.get("properties", ())) == list(EXPECTED[key].get("properties", ()))


def test_a_builder_that_is_not_known_leaves_the_rest_readable(scripts):
    code = 'import { Type as T } from "typebox"; const S = T.Object({ a: T.Cyclic(x), b: T.Optional(load()) })'
    schema = scripts(code).find("a.ts::S")
    assert (schema.document["required"], schema.unknown_shapes) == (["a"], {"/properties/a", "/properties/b"})
