"""How the threads of a count share out its numbered cases."""

from typing import Self

from boardsearch.jit.compiling import Array

# The first slots of a worker's state. WEIGHT is how many symmetric cases the current case
# represents, or 0 if there is no current case.
NEXT, LAST, WEIGHT = range(3)


class RangeWorker:
    """A worker that has yet to begin the cases from NEXT up to, but not including, LAST."""

    _state: Array

    def pending(self) -> int:
        state = self._state
        not_begun = int(state[LAST] - state[NEXT])
        return not_begun + 1 if state[WEIGHT] > 0 else not_begun

    def take_over(self, other: Self) -> None:
        first = other._state[NEXT]
        last = other._state[LAST]
        middle = (first + last) // 2
        self._state[LAST] = last
        self._state[NEXT] = middle
        other._state[LAST] = middle
