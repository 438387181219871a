"""What a search reports: its status, its counters and its answer."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, TypedDict

from numpy.typing import NDArray

from boardsearch.core.counters import NAMED, STANDARD

# Slots of the counter array that every kernel updates. The meanings are in docs/results.md.
# An algorithm's named counters follow, from FIRST_NAMED on.
ITERATIONS, EXPANDED, GENERATED, INITIAL_H, SOLUTIONS, FIRST_NAMED = range(6)
NOT_COUNTED = -1
ROUNDED = 5e-6  # the relative error of a number that is printed with six significant digits

# Why a kernel returned. After PAUSED or FULL the kernel can be called again, and carries on.
PAUSED, FOUND, EXHAUSTED, FULL = range(4)


class Status(StrEnum):
    """How a run ended."""

    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    GAVE_UP = "gave_up"
    TIME_LIMIT = "time_limit"
    NODE_LIMIT = "node_limit"
    MEMORY_LIMIT = "memory_limit"
    INVALID = "invalid"
    ERROR = "error"


STATUS_MEANINGS = {
    Status.SOLVED: "It gave a solution, a cost or a count, and no check refuted it.",
    Status.UNSOLVABLE: "It showed that there is no solution.",
    Status.GAVE_UP: "An incomplete method stopped without an answer. There may well be a solution.",
    Status.TIME_LIMIT: "It was stopped at the time limit.",
    Status.NODE_LIMIT: "It was stopped at a limit on its iterations.",
    Status.MEMORY_LIMIT: "It was stopped at the memory limit.",
    Status.INVALID: "Its answer failed a check, so it counts as no answer.",
    Status.ERROR: "It raised an error or crashed.",
}
ANSWERED = (Status.SOLVED, Status.UNSOLVABLE)
FAULTY = (Status.INVALID, Status.ERROR)
# For a status that a limit causes: the name of that limit.
LIMIT_OF = {Status.TIME_LIMIT: "time", Status.NODE_LIMIT: "nodes", Status.MEMORY_LIMIT: "memory"}


class Answer(NamedTuple):
    """An algorithm's claim, not yet checked."""

    status: Status
    detail: str | None = None
    solution: Sequence[int] | NDArray[Any] | None = None
    total: int | None = None
    distinct: int | None = None
    cost: float | None = None  # what it says that its path costs; it may give no path


def solved(solution: Sequence[int] | NDArray[Any]) -> Answer:
    """The claim that this is a solution."""
    return Answer(Status.SOLVED, None, solution)


def counted(count: int, distinct: int | None = None) -> Answer:
    """The claim that there are exactly this many solutions."""
    if count == 0:
        return Answer(Status.UNSOLVABLE, "the whole search found no solution", None, 0, distinct)
    return Answer(Status.SOLVED, total=count, distinct=distinct)


def exceeds(cost: Any, other: Any) -> Any:
    """Whether a cost is greater than another by more than rounding. Arrays compare by element."""
    return cost > other * (1 + 1e-9) + 1e-7


def is_rounded_from(printed: Any, cost: Any) -> Any:
    """Whether a program may have printed a cost like this, with six significant digits or more."""
    needs_rounding = (cost % 1 != 0) | (cost >= 10**6)
    return abs(printed - cost) <= ROUNDED * cost * needs_rounding


class WrongAnswerError(Exception):
    """Raised by a verifier. The message says what is wrong with the answer."""


class Improvement(TypedDict):
    """When an anytime run found a path that was cheaper than all its earlier ones, and the cost."""

    seconds: float
    iterations: int
    cost: float


class Result(NamedTuple):
    """A finished run. A field is None where it does not apply."""

    status: Status
    detail: str | None = None
    iterations: int | None = None
    expanded: int | None = None
    generated: int | None = None
    initial_h: int | None = None
    solution_count: int | None = None
    distinct_count: int | None = None
    path_length: int | None = None
    solution: Sequence[int] | None = None
    claims_optimal: bool | None = None
    verified: bool | None = None
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    setup_seconds: float = 0.0
    peak_memory_bytes: int = 0
    compiled: bool = True
    path_cost: float | None = None
    bound: float | None = None
    tuned: bool | None = None
    initial_estimate: float | None = None
    improvements: Sequence[Improvement] | None = None
    limit: str | None = None  # the limit that ended the run, even if an anytime run has a path
    random: bool | None = None  # whether the run depends on the seed; None if the run was killed
    counters: Mapping[str, int] | None = None  # the algorithm's named counters

    def __getattr__(self, name: str) -> int | None:
        """A named counter. A built-in one is None if the algorithm does not keep it."""
        counts = self.counts()
        if name in counts:
            return counts[name]
        raise AttributeError(f"a result has no field or counter {name!r}")

    def counts(self) -> dict[str, int | None]:
        """Every built-in counter, and then the algorithm's own."""
        standard = {counter.name: getattr(self, counter.name) for counter in STANDARD}
        named = dict.fromkeys(counter.name for counter in NAMED)
        return {**standard, **named, **(self.counters or {})}
