"""The modelled conversions against the real SDKs, which run offline."""

import pytest

from tests.targets.classes import CLASSES
from tests.targets.helpers import delivery


def by_openai(model):
    from openai.lib._pydantic import to_strict_json_schema

    return to_strict_json_schema(model)


def by_anthropic(model):
    from anthropic import transform_schema

    return transform_schema(model)


def by_google(model, *, vertexai=False):
    from types import SimpleNamespace

    from google.genai._transformers import t_schema

    sent = t_schema(SimpleNamespace(vertexai=vertexai), model)
    return as_json_schema(sent.model_dump(mode="json", by_alias=True, exclude_none=True))


def as_json_schema(value):
    """The SDK spells types in capitals, and leaves what is under `additionalProperties` in snake case."""
    if isinstance(value, dict):
        value = {key.replace("property_ordering", "propertyOrdering"): inner for key, inner in value.items()}
        return {key: inner.lower() if key == "type" else as_json_schema(inner) for key, inner in value.items()}
    return list(map(as_json_schema, value)) if isinstance(value, list) else value


REAL = {
    "openai": by_openai,
    "anthropic": by_anthropic,
    "gemini-openapi": by_google,
    "vertex-openapi": lambda model: by_google(model, vertexai=True),
}


@pytest.mark.parametrize("target", REAL)
@pytest.mark.parametrize("name", CLASSES)
def test_the_model_sends_what_the_sdk_sends_and_raises_when_it_does(name, target):
    modelled = delivery(CLASSES[name], target)
    try:
        real = REAL[target](CLASSES[name])
    except (ValueError, RecursionError):
        assert modelled.draft.refusals
    else:
        assert not modelled.draft.refusals
        assert modelled.document == real
    assert modelled.schema.document == CLASSES[name].model_json_schema()
