"""The decoding loop: one shared prefix, and a batch whose rows retire and are refilled."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from schemalint.records import replace
from schemalint.verify.decoding.local.grammar import Grammar, compile_schema, shared_length
from schemalint.verify.decoding.local.row import Row, Task
from schemalint.verify.decoding.local.runner import PASS_TOKENS, Runner
from schemalint.verify.decoding.local.vocabulary import Vocabulary
from schemalint.verify.decoding.request import Completion, Request

# A row is admitted only if the batch could then grow by this many tokens.
_HEADROOM = 64


@dataclass
class Engine:
    runner: Runner
    vocabulary: Vocabulary
    context: int | None
    feed_forced: bool
    # Counts of the work done, less the shared prefixes.
    passes: int = 0
    tokens_fed: int = 0

    def decode(self, requests: Sequence[Request]) -> Iterator[tuple[int, Completion]]:
        tasks = []
        for index, request in enumerate(requests):
            prompt = self.vocabulary.prompt(request.messages)
            room = self.context - len(prompt) if self.context else request.max_tokens
            if room > 0:
                tasks.append(Task(index, request, prompt, min(room, request.max_tokens)))
            else:
                reason = f"the prompt has {len(prompt):,} tokens, and the model's context holds {self.context:,}"
                yield index, Completion(reason, "error")
        if tasks:
            yield from self._run(tasks)

    def _run(self, tasks: list[Task]) -> Iterator[tuple[int, Completion]]:
        masks = {(task.request.schema, task.request.free_whitespace) for task in tasks}
        compiled = {(schema, free): compile_schema(schema, self.vocabulary, free) for schema, free in masks if schema}
        # Each row keeps a token of its own, from which its first logits come.
        shared = shared_length([task.prompt[:-1] for task in tasks])
        self.runner.share(tasks[0].prompt[:shared])

        def start(task: Task) -> Row:
            schema, free = task.request.schema, task.request.free_whitespace
            grammar = Grammar(compiled[schema, free], self.vocabulary) if schema else None
            return Row(replace(task, prompt=task.prompt[shared:]), self.vocabulary, grammar, self.feed_forced)

        # Rows of like length waste the least room.
        fresh = map(start, sorted(tasks, key=lambda task: len(task.prompt)))
        active: list[Row] = []
        waiting: deque[Row] = deque()
        while self._balance(active, waiting, fresh):
            self._pass([row for row in active if not row.is_done])
            yield from ((row.task.index, row.completion()) for row in active if row.is_done)
            active = [row for row in active if not row.is_done]

    def _balance(self, active: list[Row], waiting: deque[Row], fresh: Iterator[Row]) -> bool:
        """Set rows aside if the batch has outgrown its memory, or else fill it. False when no work is left."""
        while len(active) > 1 and not self._fits(active, 0):
            active[-1].fed = 0
            waiting.appendleft(active.pop())
        while row := waiting.popleft() if waiting else next(fresh, None):
            if active and not self._fits([*active, row], _HEADROOM):
                waiting.appendleft(row)
                break
            active.append(row)
        return bool(active)

    def _fits(self, rows: list[Row], headroom: int) -> bool:
        return self.runner.fits(len(rows), max(row.length for row in rows) + headroom)

    def _pass(self, rows: list[Row]) -> None:
        feeds, left = [], PASS_TOKENS
        for row in rows:
            feeds.append(row.next_feed(left))
            left -= feeds[-1].count
        if not feeds:
            return
        self.passes += 1
        self.tokens_fed += PASS_TOKENS - left
        logits = iter(self.runner.forward(feeds).float().cpu())
        for row, feed in zip(rows, feeds, strict=True):
            for index in feed.wanted:
                row.receive(index, next(logits))
