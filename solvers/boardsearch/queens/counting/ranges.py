"""How the threads of a count share out its numbered cases."""

from typing import Self

from boardsearch.jit.compiling import Array

# The first slots of a worker's state. WEIGHT is how many cases the one in hand stands for, or 0.
NEXT, LAST, WEIGHT = range(3)


class RangeWorker:
    """A worker that has the cases from NEXT to before LAST still to begin."""

    _state: Array

    def pending(self) -> int:
        state = self._state
        return int(state[LAST] - state[NEXT] + (state[WEIGHT] > 0))

    def take_over(self, other: Self) -> None:
        first = other._state[NEXT]
        last = other._state[LAST]
        self._state[LAST] = last
        self._state[NEXT] = other._state[LAST] = (first + last) // 2
