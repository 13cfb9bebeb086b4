"""Settings that name model outputs, and their readers, where tracing cannot find them."""

from dataclasses import field

from schemalint.config.section import Section, setting


class CallSetting(Section):
    """A function that sends one of its arguments to a model as the schema."""

    callee: str
    keyword: str | None = None
    position: int | None = setting(default=None, ge=0)
    target: str | None = None
    via: str | None = None


class DiscoverySettings(Section):
    calls: tuple[CallSetting, ...] = ()
    # Class attributes whose value is an output schema.
    attributes: tuple[str, ...] = ()
    # Globs of files in which every schema is an output.
    modules: tuple[str, ...] = ()
    # A glob of JSON or YAML schemas, to globs of the code that reads their outputs.
    readers: dict[str, tuple[str, ...]] = field(default_factory=dict)
