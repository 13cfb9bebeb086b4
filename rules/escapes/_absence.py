"""Why a required field may have no true value, and the words that show it."""

from functools import cached_property, partial
from typing import NamedTuple

from schemalint.lint import Context
from schemalint.lint.passages import Quote
from schemalint.meaning import Tag, instructions
from schemalint.meaning.facts import is_attribute, is_copied_fact, is_own_work, is_record, is_said_to_be_copied
from schemalint.meaning.prose import mention
from schemalint.meaning.roles import owner_title
from schemalint.meaning.task import task_of
from schemalint.schema import Field

from .._examples import Shown, shown_objects
from .._prompt import may_concern, said


class Grounds(NamedTuple):
    """`clause` goes into the message, and is empty where there is only a name to go by."""

    clause: str = ""
    quote: Quote | None = None
    # The field depends on an outcome, and not on what the input states.
    is_conditional: bool = False


class Absence:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._words = context.words

    @cached_property
    def _extracting(self) -> Quote | None:
        return said(self._context.instructions, instructions.asks_to_extract)

    @cached_property
    def _is_fiction(self) -> bool:
        return not self._extracting and said(self._context.instructions, instructions.asks_to_invent) is not None

    @cached_property
    def _is_composed(self) -> bool:
        return not self._extracting and said(self._context.instructions, instructions.asks_to_compose) is not None

    @cached_property
    def _examples(self) -> list[Shown]:
        return [one for one in shown_objects(self._context) if one.is_whole and not one.sample.is_abridged]

    def grounds(self, field: Field) -> Grounds | None:
        """None if the model can always give a true value, or has been told what to give instead."""
        if instructions.asks_for_an_account(field.node.description):
            return None
        found = self._condition(field) or self._source(field)
        return None if found is None or self._is_left_to_the_prompt(field) else found

    def _is_left_to_the_prompt(self, field: Field) -> bool:
        """It names a fallback, allows a guess, or asks for a gap and so is `prompt-disagrees`' to report."""

        def settles(sentence: str) -> bool:
            if instructions.asks_for_null(sentence, field.name) or instructions.asks_to_omit(sentence, field.name):
                return True
            if instructions.gives_a_placeholder(sentence, field.name):
                return True
            if instructions.allows_defaults(sentence):
                return may_concern(sentence, field, self._context)
            if occasion := instructions.occasion_to_guess(sentence):
                return may_concern(occasion, field, self._context)
            value = instructions.fallback(sentence)
            fits = value is not None and ("string" in field.node.types or value in ("0", "-1"))
            return fits and may_concern(sentence, field, self._context)

        return said(self._context.instructions, settles) is not None

    def _condition(self, field: Field) -> Grounds | None:
        if words := instructions.condition_in(field.node.description):
            return Grounds(f'its description says "{words}"', is_conditional=True)
        if quote := said(self._context.instructions, partial(instructions.makes_conditional, name=field.name)):
            return Grounds(f"the prompt says {quote}", quote, is_conditional=True)
        own = [one for one in self._examples if one.owner is field.owner]
        lacking = [one for one in own if field.name not in one.sample.keys]
        if field.required and 0 < len(lacking) < len(own):
            return Grounds(f"the prompt's example {lacking[0].opening} has none", lacking[0].opening, True)
        return None

    def _source(self, field: Field) -> Grounds | None:
        schema, words, description = self._context.schema, self._words, field.node.description
        if (address := instructions.real_address_in(description)) and not self._context.has_tools:
            return Grounds(f'its description asks for a "{address}", which cannot be composed')
        if is_own_work(field, words):
            return None
        is_fact = is_copied_fact(field, schema, words)
        if not (is_fact or is_record(field, words) or is_attribute(field, words)) or self._is_fiction:
            return None
        if is_fact and is_said_to_be_copied(field, words):
            return Grounds("its description says that it is copied from the input")
        if self._extracting and (is_fact or self._is_asked_for(field)):
            return Grounds(f"the prompt says {self._extracting}", self._extracting)
        if not is_fact or said(self._context.instructions, partial(self._asks_to_compose, field)):
            return None
        if quote := said(self._context.instructions, partial(self._asks_to_look_up, field)):
            return Grounds(f"the prompt says {quote}", quote)
        if Tag.DOCUMENT in words(field.name).anywhere or task_of(field.owner, schema, words).reads_document:
            return Grounds("it is read from a document")
        return None if self._is_composed else Grounds()

    def _asks_to_compose(self, field: Field, sentence: str) -> bool:
        shared = set(self._words(instructions.thing_to_compose(sentence)).words) & set(self._words(field.name).words)
        return any(Tag.FACT in self._words(word).whole for word in shared)

    def _asks_to_look_up(self, field: Field, sentence: str) -> bool:
        is_named = set(self._words(field.name).words) <= set(self._words(sentence).words)
        return is_named and instructions.asks_to_look_up(sentence)

    def _is_asked_for(self, field: Field) -> bool:
        """Under a prompt that extracts: a detail, a quantity, or one of the specifications that it asks for."""
        words = self._words
        if task_of(field.owner, self._context.schema, words).is_request:
            return False
        if is_record(field, words):
            return True
        is_of_the_reply = field.owner is self._context.outline.root
        about = f"{self._extracting.text if self._extracting and is_of_the_reply else ''} {owner_title(field.owner)}"
        return Tag.SPECIFICATION in words(about).anywhere and not mention("name").search(field.name)
