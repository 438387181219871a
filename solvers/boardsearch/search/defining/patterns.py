"""The groups of a pattern database: as a user writes them, and by default."""

import re
from dataclasses import dataclass

from boardsearch.base.errors import InputError
from boardsearch.base.notation import format_count, parse_integer
from boardsearch.core.components import Parameter
from boardsearch.search.defining.abstraction import Abstraction, Group
from boardsearch.search.defining.world import State, words

_DEFAULT_STATES = 2**20  # the most in a default group's table, which then takes under a second
_DEFAULT_ENTRIES = 2**22
_MOST_ENTRIES = 2**36
_LARGEST_VALUE = 2**16


def _parse_pattern(value: object) -> str:
    """The groups in one form, so that equal patterns share their tables and their runs."""
    groups = set()
    for part in str(value).split("/"):
        group = [parse_integer(word) for word in re.findall(r"[^\s,]+", part)]
        if not group or len(set(group)) < len(group):
            raise InputError(
                f'write groups of different numbers, like "0 1 2 / 3 4 5", not {value!r}'
            )
        groups.add(tuple(sorted(group)))
    return " / ".join(map(words, sorted(groups)))


def _parse_partition(value: object) -> str:
    if not re.fullmatch(r"\s*[1-9]\d*(\s*\+\s*[1-9]\d*)*\s*", str(value)):
        raise InputError(f'write the sizes of the groups like "10+2", not {value!r}')
    return re.sub(r"\s", "", str(value))


def parameters_of(abstraction: Abstraction) -> tuple[Parameter, ...]:
    """The parameters of the heuristic `pdb`."""
    nouns = f"{abstraction.noun}s"
    combined = "added if disjoint" if abstraction.additive else "of which the greatest counts"
    pattern = f'groups of {nouns} like "0 1 2 / 3 4 5", {combined}; default: by size'
    partition = f'in place of a pattern, the sizes of groups from the last {nouns} on, like "10+2"'
    parameters = [Parameter("pattern", None, _parse_pattern, pattern)]
    if abstraction.additive:
        parameters.append(Parameter("partition", None, _parse_partition, partition))
    return tuple(parameters)


@dataclass(frozen=True)
class Pattern:
    """The groups of a pattern database for one goal."""

    abstraction: Abstraction
    goal: State
    largest: int
    groups: tuple[Group, ...]

    @property
    def is_added(self) -> bool:
        """Whether the groups' distances are added. If not, the greatest counts."""
        items = [item for group in self.groups for item in group]
        return self.abstraction.additive and len(set(items)) == len(items)

    def entries(self, group: Group) -> int:
        """The length of a group's table."""
        return self.abstraction.entries(self.goal, self.largest, group)

    def states(self, group: Group) -> int:
        """The most abstract states that a group can have."""
        return self.abstraction.states(self.goal, self.largest, group)


def fit_pattern(
    abstraction: Abstraction,
    goal: State,
    largest: int,
    pattern: str | None,
    partition: str | None = None,
) -> Pattern:
    """The pattern of these parameters, or an InputError that says why they do not fit the goal."""
    items = abstraction.items(goal)
    if largest > _LARGEST_VALUE:
        raise InputError(f"needs states with no number above {_LARGEST_VALUE:,}")
    if absent := set(abstraction.always) - set(range(largest + 1)):
        raise InputError(f"always tells {min(absent)} apart, but no value here is above {largest}")
    if pattern and partition:
        raise InputError("takes a pattern or a partition, but not both")
    sizes = Pattern(abstraction, goal, largest, ())
    if pattern:
        groups = [tuple(map(int, part.split())) for part in pattern.split("/")]
        if others := set().union(*groups) - set(items):
            raise InputError(
                f"has {min(others)} in its pattern, which is not among the {abstraction.noun}s "
                f"that it can tell apart here, from {items[0]} to {items[-1]}"
            )
    elif partition:
        groups = _from_the_end(items, list(map(int, partition.split("+"))), abstraction.noun)
    else:
        groups = _default_groups(sizes, items)
        if max(map(sizes.entries, groups)) > _DEFAULT_ENTRIES:
            raise InputError(f"has no small table for even one {abstraction.noun}; give a pattern")
    for group in groups:
        if sizes.entries(group) > _MOST_ENTRIES:
            raise InputError(f"would need a table too large for any machine for {words(group)}")
    return Pattern(abstraction, goal, largest, tuple(groups))


def _from_the_end(items: list[int], sizes: list[int], noun: str) -> list[Group]:
    if sum(sizes) > len(items):
        raise InputError(
            f"has a partition of {format_count(sum(sizes), noun)}, and there are {len(items)}"
        )
    groups = []
    end = len(items)
    for size in sizes:
        groups.append(tuple(items[end - size : end]))
        end -= size
    return groups


def _default_groups(sizes: Pattern, items: list[int]) -> list[Group]:
    """The first items that fit in one table; or if tables add, all of them, the last ones first."""

    def most_that_fit(candidates: list[int]) -> int:
        count = 1
        while count < len(candidates):
            group = tuple(candidates[: count + 1])
            if sizes.states(group) > _DEFAULT_STATES or sizes.entries(group) > _DEFAULT_ENTRIES:
                break
            count += 1
        return count

    if not sizes.abstraction.additive:
        return [tuple(items[: most_that_fit(items)])]
    groups = []
    while items:
        count = most_that_fit(items[::-1])
        groups.append(tuple(items[-count:]))
        items = items[:-count]
    return groups
