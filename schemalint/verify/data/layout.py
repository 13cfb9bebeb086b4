"""What a file of data is read against: the fields that it may label, and the prompts that it may fill."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from schemalint.meaning import Words
from schemalint.prompts.model import Prompt
from schemalint.schema import Schema
from schemalint.schema.dialects import with_nullable
from schemalint.verify.slots import Renames, Slot, SlotBuilder


@dataclass
class Layout:
    # Oldest first.
    schemas: Sequence[Schema]
    words: Words
    # Called only if needed, since it reads the whole project.
    find_prompts: Callable[[], Sequence[Prompt]] = tuple
    # What the user said that some columns are, by their headings.
    columns: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def prompts(self) -> Sequence[Prompt]:
        return self.find_prompts()

    @cached_property
    def _roots(self) -> list[Slot]:
        documents = (with_nullable(schema.document) for schema in reversed(self.schemas))
        return [SlotBuilder(self.words, {}, Renames()).build(document, None) for document in documents]

    @cached_property
    def fields(self) -> dict[str, list[Slot]]:
        """Each field that one cell can hold, in every version that has it."""
        found: dict[str, list[Slot]] = {}
        for slot in (slot for root in self._roots for slot in root.fields() if "[]" not in slot.path):
            found.setdefault(slot.path, []).append(slot)
        return found

    @cached_property
    def top_level(self) -> set[str]:
        return {key for root in self._roots for key in root.children}

    @cached_property
    def holes(self) -> list[str]:
        return list(dict.fromkeys(hole.text for prompt in self.prompts for hole in prompt.holes))
