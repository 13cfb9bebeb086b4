"""Which targets a schema goes to, and in what form it arrives."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from schemalint.config import Config
from schemalint.records import replace
from schemalint.schema import Field, Node, Outline, Route, Schema, Send
from schemalint.schema.pointer import Json
from schemalint.targets import sdk
from schemalint.targets.answers import ServerAnswer
from schemalint.targets.facts import Profile
from schemalint.targets.order import generation_order, in_generation_order
from schemalint.targets.profiles import Catalog
from schemalint.targets.sdk.draft import Converter, SdkDraft, TooLarge, declared_pointer, plain
from schemalint.targets.sdk.gemini_dialect import gemini_request
from schemalint.targets.sdk.google_genai import ON_VERTEX, OPENAPI
from schemalint.tree import Tree
from schemalint.tree.ignore import globs

_FEW_TARGETS = 3


class Delivery:
    """One schema on its way to one target.

    `via` is None where nothing says which SDK converts a class. `send` is None where no call site is known.
    """

    def __init__(
        self, schema: Schema, target: str, profile: Profile, via: str | None, send: Send | None = None
    ) -> None:
        self.schema = schema
        self.target = target
        self.profile = profile
        self.via = via or profile.sdk
        self.via_is_assumed = via is None
        self.send = send
        self.mode: str = send.route.mode if send else "output"
        self.strict = send.route.strict if send else None
        # The SDK would expand the schema past what can be judged, so it stands here as declared.
        self.is_too_large = False
        self.draft = self._convert()
        # Whether decoding is constrained at all in this mode.
        self.is_enforced = self._is_enforced()

    def _convert(self) -> SdkDraft | None:
        convert = sdk.converter(self.via, self.schema.language)
        if convert is None or self.mode == "json-mode" or not isinstance(self.schema.document, dict):
            return None
        route = self.send.route if self.send else None
        try:
            draft = _converted(convert, _Declared(self.schema), self.profile, route)
        except TooLarge:
            self.is_too_large = True
            return None
        self.mode, self.strict = draft.mode or self.mode, draft.strict
        return draft

    @property
    def outline(self) -> Outline:
        """The schema as sent."""
        return self.draft.sent if self.draft else self.schema.outline

    @cached_property
    def document(self) -> Json:
        """The schema as sent."""
        return plain(self.draft.root) if self.draft else self.schema.document

    @cached_property
    def ordered_document(self) -> Json:
        """The schema as sent, with the keys of every object declared in the order that the target generates them."""
        return in_generation_order(self.document, self.profile)

    def _is_enforced(self) -> bool:
        enforcement = self.profile.enforcement.get(self.mode, "always")
        return (
            self.mode != "json-mode"
            and enforcement != "never"
            and (enforcement == "always" or self.strict is not False)
        )

    @property
    def is_shown(self) -> bool | None:
        """Whether the route itself lets the model read the schema, whatever the prompt says. None if not on record."""
        if self.mode == "tool":
            return True
        # A framework may write the schema into the prompt by itself.
        may_be_added = self.mode == "json-mode" or (self.send and self.send.route.via in ("instructor", "dspy"))
        return None if may_be_added else self.profile.shows_schema

    @property
    def may_fall_back(self) -> bool:
        """Whether this is a tool whose call leaves strictness to the target, which then does not refuse it."""
        is_open = self.strict is None and self.mode == "tool" and self.profile.enforcement.get("tool") == "strict"
        return is_open and self.send is not None

    @property
    def is_guess(self) -> bool:
        """Whether little points to the target: a model's name somewhere, or any sign at all for a mere function."""
        if self.send is None or not (route := self.send.route).inferred:
            return False
        # Code that writes its own requests for several providers fits each one to its provider.
        is_through_a_client = route.has_client and not (route.is_by_hand or route.model)
        return not (route.adapter_for or (is_through_a_client and route.asks_for_answer))

    def declared_pointer(self, sent: Node, keyword: str = "") -> str:
        """Where a sent node, or one of its keywords, was declared."""
        return declared_pointer(sent, keyword) if self.draft else sent.pointer

    @cached_property
    def _sent_objects(self) -> dict[str, Json]:
        """Each sent object, by the pointer at which its fields were declared."""
        return {
            self.declared_pointer(node, "properties"): node.value for node in self.outline.nodes.values() if node.fields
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


class _Declared:
    """Equal for the readings of a schema that convert alike. Most edits in an editor change no more than its place."""

    def __init__(self, schema: Schema) -> None:
        self.outline = schema.outline
        self.library, self.is_literal = schema.library, schema.is_literal
        self._key = schema.id, schema.version, schema.library, schema.is_literal

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Declared) and other._key == self._key


@lru_cache(maxsize=256)
def _converted(convert: Converter, declared: _Declared, profile: Profile, route: Route | None) -> SdkDraft:
    convert(draft := SdkDraft(declared.outline, profile, route, declared.library, declared.is_literal))
    draft.share_with(_drafts_of(convert, declared))
    return draft


@lru_cache(maxsize=128)
def _drafts_of(_convert: Converter, _declared: _Declared) -> dict[str, SdkDraft]:
    return {}


def _judged(schema: Schema) -> list[Send]:
    """What the project's own code rewrites may well suit its target, so it counts as going to none in particular."""
    # Where one call may rewrite a schema or not, it does so for those that need it.
    rewritten = {(one.location, one.route.target) for one in schema.sends if one.route.is_rewritten}
    return [
        replace(one, route=replace(one.route, target=None, inferred=None))
        if (one.location, one.route.target) in rewritten
        else one
        for one in schema.sends
        if not one.route.is_part
    ]


def _elsewhere(route: Route) -> Route:
    """Moved to another provider, a call keeps its mode but not the first provider's SDK."""
    via = None if route.via in sdk.VENDOR_SDKS else route.via
    # LangChain has a package for each provider, each with a version of its own.
    return replace(
        route, target=None, model=None, via=via, via_version=None if via == "langchain" else route.via_version
    )


class Planner:
    """`targets` and `via` are the flags; the config's own are read here. A misspelt name raises at once.

    `schemas` are all those of the run, among which some may share a request and its limits.
    """

    def __init__(
        self,
        tree: Tree,
        config: Config,
        targets: Sequence[str] = (),
        via: str | None = None,
        schemas: Sequence[Schema] = (),
    ) -> None:
        self.config = config
        self.catalog = Catalog(tree, config.profiles)
        self.targets = tuple(dict.fromkeys(targets))
        self.via = via
        overridden, calls = (name for entry in config.overrides for name in entry.targets), config.discovery.calls
        for name in (*self.targets, *config.targets, *overridden, *(call.target for call in calls if call.target)):
            self.catalog.get(name)
        for name in filter(None, (via, config.via, *(call.via for call in calls))):
            sdk.check_name(name)
        # What a real server said to each, where one was asked.
        self.answers: dict[Delivery, ServerAnswer] = {}
        self._schemas = schemas
        self._planned: dict[Schema, list[Delivery]] = {}

    def deliveries(self, schema: Schema) -> list[Delivery]:
        if schema not in self._planned:
            names = dict.fromkeys(() if schema.is_only_in_tools else self._target_names(schema))
            self._planned[schema] = [delivery for name in names for delivery in self.deliveries_to(schema, name)]
        return self._planned[schema]

    @cached_property
    def has_engine_target(self) -> bool:
        """Whether a schema of the run goes to an engine that can be run locally."""
        return any(delivery.profile.engine for schema in self._schemas for delivery in self.deliveries(schema))

    def _target_names(self, schema: Schema) -> Sequence[str]:
        """Flags win, then `overrides` in the config. Else each route has its own, or `targets` in the config."""
        if chosen := self._chosen(schema):
            return chosen
        own = [target for send in _judged(schema) if (target := send.route.target) and self.catalog.find(target)]
        has_open_route = len(own) < len(_judged(schema)) or not own
        return [*own, *(self.config.targets if has_open_route else ())]

    def _chosen(self, schema: Schema) -> Sequence[str]:
        if self.targets:
            return self.targets
        overrides = (one.targets for one in reversed(self.config.overrides) if globs(one.paths).match(schema.path))
        return next(filter(None, overrides), ())

    def is_one_of_many(self, delivery: Delivery, more_than: int = _FEW_TARGETS) -> bool:
        """The code offers a menu of providers, and the user has not said that this one matters."""
        if len(delivery.schema.sends) <= more_than:
            return False
        menu = {send.route.target for send in delivery.schema.sends} - {None}
        return len(menu) > more_than and not self.is_named(delivery)

    def is_named(self, delivery: Delivery) -> bool:
        """Whether a flag or the config names its target."""
        return delivery.profile in map(self.catalog.get, (*self._chosen(delivery.schema), *self.config.targets))

    def open_routes(self, schema: Schema) -> list[Send]:
        """The sends whose target neither the source nor the user names."""
        is_named = self._chosen(schema) or self.config.targets
        return [] if is_named else [send for send in _judged(schema) if not send.route.target]

    def deliveries_to(self, schema: Schema, target: str) -> list[Delivery]:
        """One for each distinct way in which the schema is sent."""
        profile = self.catalog.get(target)
        if not (schema.sends and _judged(schema)):
            return [self._delivery(schema, target, None)]
        routes: dict[tuple[Route, str | None], Delivery] = {}
        for send in self._sends_to(schema, profile):
            via = self._via(schema, send)
            if (route := (replace(send.route, target=None, via=via), send.request)) not in routes:
                routes[route] = self._delivery(schema, target, send)
        return list(routes.values())

    def _delivery(self, schema: Schema, target: str, send: Send | None) -> Delivery:
        via = self._via(schema, send)
        if send and send.route.inferred and self._chosen(schema):
            send = replace(send, route=replace(send.route, inferred=None))
        if send and via != send.route.via:
            send = replace(send, route=replace(send.route, via_version=None, method=None))
        if via and target == "gemini":
            target, route = gemini_request(via, schema.language, send.route if send else Route())
            send = send and replace(send, route=route)
        may_be_on_vertex = target == OPENAPI and send and send.route.is_on_vertex
        is_on_vertex = may_be_on_vertex and target not in (*self._chosen(schema), *self.config.targets)
        return Delivery(schema, target, self.catalog.get(ON_VERTEX if is_on_vertex else target), via, send)

    def _sends_to(self, schema: Schema, profile: Profile) -> list[Send]:
        judged = _judged(schema)
        called = [(send, self.catalog.find(send.route.target)) for send in judged if send.route.target]
        own = [send for send, its in called if its is profile]
        related = [send for send, its in called if its and its.provider == profile.provider]
        open_ended = [send for send in judged if not send.route.target]
        moved = (replace(send, route=_elsewhere(send.route)) for send in judged)
        # A route that says nothing goes to the targets that the user names, whatever other routes there are.
        is_named = profile in map(self.catalog.get, self._chosen(schema) or self.config.targets)
        return [*(own or related), *(open_ended if is_named else ())] or open_ended or [*moved]

    def _via(self, schema: Schema, send: Send | None) -> str | None:
        stated = self.via or (send.route.via if send and send.route.via and sdk.is_known(send.route.via) else None)
        return stated or (sdk.AS_IT_STANDS if schema.is_literal else self.config.via)

    @cached_property
    def _requests(self) -> dict[tuple[str, str, str | None], tuple[Delivery, ...]]:
        grouped: dict[tuple[str, str, str | None], list[Delivery]] = {}
        for schema in self._schemas:
            for delivery in self.deliveries(schema) if _judged(schema) else ():
                if delivery.send and delivery.send.request and delivery.is_enforced and not delivery.may_fall_back:
                    key = delivery.send.request, delivery.target, delivery.send.route.model
                    grouped.setdefault(key, []).append(delivery)
        return {key: tuple(members) for key, members in grouped.items()}

    def request_of(self, delivery: Delivery) -> tuple[Delivery, ...]:
        """The enforced schemas that travel with one, itself included."""
        if not (send := delivery.send) or not send.request:
            return (delivery,)
        return self._requests.get((send.request, delivery.target, send.route.model)) or (delivery,)
