"""Which targets a schema goes to, and in what form it arrives."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from schemalint.config import Config
from schemalint.schema import Field, Node, Outline, Schema, Send
from schemalint.schema.pointer import Json
from schemalint.targets import sdk
from schemalint.targets.order import generation_order, in_generation_order
from schemalint.targets.profiles import Catalog, Profile
from schemalint.targets.sdk.draft import Draft, Subschema, plain
from schemalint.tree import Tree
from schemalint.tree.ignore import globs


class Delivery:
    """One schema on its way to one target. `send` is None when only a flag or the config names the target."""

    def __init__(self, schema: Schema, target: str, profile: Profile, via: str, send: Send | None = None) -> None:
        self.schema = schema
        self.target = target
        self.profile = profile
        self.via = via
        self.send = send
        self.mode: str = send.mode if send else "output"
        self.strict = send.strict if send else None
        self.draft = self._convert()

    def _convert(self) -> Draft | None:
        convert = sdk.converter(self.via, self.schema.language)
        if convert is None or self.mode == "json-mode" or not isinstance(self.schema.document, dict):
            return None
        draft = Draft(self.schema.outline, self.profile.name, self.mode if self.send else None, self.strict)
        convert(draft)
        self.mode, self.strict = draft.mode or self.mode, draft.strict
        return draft

    @cached_property
    def outline(self) -> Outline:
        """The schema as sent."""
        return Outline(self.draft.root) if self.draft else self.schema.outline

    @cached_property
    def document(self) -> Json:
        """The schema as sent."""
        return plain(self.draft.root) if self.draft else self.schema.document

    @cached_property
    def ordered_document(self) -> Json:
        """The schema as sent, with the keys of every object declared in the order that the target generates them."""
        return in_generation_order(self.document, self.profile)

    @property
    def is_enforced(self) -> bool:
        """Whether decoding is constrained at all in this mode."""
        enforcement = self.profile.enforcement.get(self.mode, "always")
        return (
            self.mode != "json-mode"
            and enforcement != "never"
            and (enforcement == "always" or self.strict is not False)
        )

    def declared_pointer(self, sent: Node) -> str:
        if self.draft is None:
            return sent.pointer
        while not isinstance(sent.value, Subschema) and sent.parent:
            sent = sent.parent
        return sent.value.origin if isinstance(sent.value, Subschema) else ""

    @cached_property
    def _sent_objects(self) -> dict[str, Json]:
        """Each sent object, by the pointer at which its fields were declared."""
        return {
            self.declared_pointer(field.node).rpartition("/properties/")[0]: node.value
            for node in self.outline.nodes.values()
            for field in node.fields[:1]
        }

    def key_order(self, declared_object: Node) -> list[Field]:
        """The fields of a declared object, in the order in which the target generates them."""
        fields = declared_object.fields
        if not fields:
            return []
        sent = self._sent_objects.get(declared_object.pointer) if self.draft else None
        order = generation_order(sent or declared_object.keywords, self.profile)
        rank = {name: index for index, name in enumerate(order)}
        return sorted(fields, key=lambda field: rank.get(field.name, len(rank)))


class Planner:
    """`targets` and `via` are the flags; the config's own are read here. A misspelt name raises at once."""

    def __init__(self, tree: Tree, config: Config, targets: Sequence[str] = (), via: str | None = None) -> None:
        self.config = config
        self.catalog = Catalog(tree, config.profiles)
        self.targets = tuple(dict.fromkeys(targets))
        self.via = via
        for name in (*self.targets, *config.targets, *(name for entry in config.overrides for name in entry.targets)):
            self.catalog.get(name)
        for name in filter(None, (via, config.via)):
            sdk.check_name(name)

    def deliveries(self, schema: Schema) -> list[Delivery]:
        """Flags win, then the schema's own sends, then `overrides` and `targets` in the config."""
        called = [send.target for send in schema.sends if send.target and self.catalog.find(send.target)]
        names = self.targets or dict.fromkeys(called or self._configured(schema.path))
        return [delivery for name in names for delivery in self.deliveries_to(schema, name)]

    def deliveries_to(self, schema: Schema, target: str) -> list[Delivery]:
        """One for each distinct way in which the schema is sent."""
        profile = self.catalog.get(target)
        if not schema.sends:
            return [Delivery(schema, target, profile, self._via(schema, profile, None))]
        routes = {
            (self._via(schema, profile, send), send.mode, send.strict, send.request): send
            for send in reversed(self._sends_to(schema, profile))
        }
        return [Delivery(schema, target, profile, route[0], send) for route, send in reversed(routes.items())]

    def _sends_to(self, schema: Schema, profile: Profile) -> list[Send]:
        own = [send for send in schema.sends if send.target and self.catalog.find(send.target) is profile]
        open_ended = [send for send in schema.sends if not send.target]
        # Moved to another provider, a call keeps its mode but not the first provider's SDK.
        return own or open_ended or [replace(s, via=None) if s.via in sdk.VENDOR_SDKS else s for s in schema.sends]

    def _via(self, schema: Schema, profile: Profile, send: Send | None) -> str:
        stated = self.via or (send.via if send and send.via and sdk.is_known(send.via) else None)
        return stated or (sdk.AS_IT_STANDS if schema.is_literal else self.config.via or profile.sdk)

    def _configured(self, path: str) -> tuple[str, ...]:
        for override in reversed(self.config.overrides):
            if override.targets and globs(override.paths).match(path):
                return override.targets
        return self.config.targets
