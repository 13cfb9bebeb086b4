"""Work is counted in steps, not seconds, so that an answer does not depend on the machine."""

BASE_STEPS = 500_000
STEPS_PER_SUBSCHEMA = 100


class Exhausted(Exception):
    """The question has used all of its steps."""


class Budget:
    def __init__(self) -> None:
        self._limit = BASE_STEPS
        self._spent = 0

    def allow_for_subschema(self) -> None:
        self._limit += STEPS_PER_SUBSCHEMA

    def renew(self) -> None:
        self._spent = 0

    def spend(self, steps: int = 1) -> None:
        self._spent += steps
        if self._spent > self._limit:
            raise Exhausted
