"""The counters that algorithms keep. Each is a column of the results, and a metric."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from boardsearch.base.errors import InputError

MOST_COUNTERS = 32  # of one algorithm, beside iterations, expanded and generated
LONGEST_NAME = 40
_OTHER_METRICS = ("path_length", "path_cost", "time", "memory", "success", "par2")


@dataclass(frozen=True)
class Counter:
    """A counter's description. A counter that is not built in needs none."""

    name: str
    meaning: str = "A counter of a plug-in's algorithm."
    unit: str = ""
    noun: str = ""  # as in "needs the fewest expansions"; by default the name
    # Whether it is an effort that a run spends as it goes, and not a peak or a final figure.
    spent: bool = False
    needs_optimum: bool = False  # whether it means anything only if the path found is optimal


# Every search keeps these three in fixed places.
STANDARD = (
    Counter(
        "iterations",
        "The steps of a search: nodes selected for expansion, queens placed, moves of a local "
        "search, squares entered, or states extended.",
        spent=True,
    ),
    Counter("expanded", "Nodes whose children were made.", "nodes", "expansions", spent=True),
    Counter(
        "generated",
        "Children made, squares tested, or boards that a local search evaluated.",
        "nodes",
        "generated nodes",
        spent=True,
    ),
)
# An algorithm declares any of these by its name, as it would a counter of its own.
NAMED = (
    Counter("backtracks", "Placements undone.", spent=True),
    Counter(
        "reopened",
        "Closed nodes that were put back in the open list, for a cheaper path.",
        "nodes",
        "reopened nodes",
        spent=True,
    ),
    Counter(
        "below_optimum",
        "Expansions with f under the optimal cost, which no order among ties can save.",
        "nodes",
        "expansions below the optimum",
        needs_optimum=True,
    ),
    Counter("thresholds", "The depth-first searches of iterative deepening.", spent=True),
)
BUILT_IN = {counter.name: counter for counter in (*STANDARD, *NAMED)}


def counter_of(name: str) -> Counter:
    """The built-in counter of this name, or else a plain one."""
    return BUILT_IN.get(name) or Counter(name)


def is_counter_name(name: object) -> bool:
    """Whether this can be the name of a counter."""
    is_word = isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_]*", name)
    return bool(is_word) and len(str(name)) <= LONGEST_NAME


def checked_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """The names of an algorithm's own counters, without repeats."""
    distinct = tuple(dict.fromkeys([names] if isinstance(names, str) else names))
    for name in distinct:
        if not is_counter_name(name):
            raise InputError(
                f"a counter cannot be called {name!r}; use up to {LONGEST_NAME} small letters, "
                "digits and _"
            )
        if counter_of(name) in STANDARD or name in _OTHER_METRICS:
            raise InputError(f"{name} is measured already; give your counter another name")
    if len(distinct) > MOST_COUNTERS:
        raise InputError(f"an algorithm can have {MOST_COUNTERS} counters, not {len(distinct)}")
    return distinct
