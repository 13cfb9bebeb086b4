"""The targets and the models that a client, or the object for a model, can stand for."""

from collections.abc import Iterator
from itertools import product

from schemalint.calls.providers import UNKNOWN_ADDRESS, target_of_client, target_of_model, target_of_request
from schemalint.languages.typescript.values import UNDEFINED, External, Opaque, Record, Value, as_text

Destination = tuple[str | None, str | None]
_ADDRESS_KEYS = ("baseURL", "baseUrl", "host")
_MODEL_KEYS = ("model", "modelName")


def destinations(client: Value, model: Value = UNDEFINED, presumed: str | None = None) -> Iterator[Destination]:
    """Each target with its model's name. `presumed` is the target of a client that cannot be traced."""
    for option in _given([client]) or [UNDEFINED]:
        if name := as_text(option):
            yield target_of_model(name), name
            continue
        own, settings = presumed, []
        if isinstance(option, External):
            package = option.package.removeprefix("npm:")
            own = target_of_client(package if package.startswith("@") else package.partition("/")[0], option.names)
            settings = [argument.value for argument in option.arguments]
        names = [as_text(each) for each in _given([model]) or _models_in(settings)]
        for address, name in product(_addresses_in(settings) or [None], names or [None]):
            yield own and target_of_request(own, address, name), name


def _given(values: list[Value]) -> list[Value]:
    return [option for value in values for option in value.options if option is not UNDEFINED]


def _entries(settings: list[Value], *keys: str) -> list[Value]:
    records = [each for each in _given(settings) if isinstance(each, Record)]
    return _given([record.entries[key].value for record in records for key in keys if key in record.entries])


def _models_in(settings: list[Value]) -> list[Value]:
    return _entries(settings, *_MODEL_KEYS) or [each for each in _given(settings) if not isinstance(each, Record)]


def _addresses_in(settings: list[Value]) -> list[str | None]:
    # LangChain hands `configuration` on to the vendor's client.
    inner = _entries(settings, "configuration")
    given = _entries([*settings, *inner], *_ADDRESS_KEYS) + [each for each in inner if not isinstance(each, Record)]
    return [(each.sketch if isinstance(each, Opaque) else as_text(each)) or UNKNOWN_ADDRESS for each in given]
