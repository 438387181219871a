"""The ways in which a path may be written for `verify`: as moves' names or numbers, or states."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from boardbench.cli.written import Interpretation, Written, are_integers, without_arrows, words_in
from boardsearch.base.errors import InputError, PluginError
from boardsearch.core.problem import find_problem
from boardsearch.search.defining.definition import Definition
from boardsearch.search.defining.world import PathInstance, State, words

HELP = (
    "Check a path: its moves as `solve` prints them, with spaces or commas between them; "
    "or its states, each in brackets."
)
# A problem lists only the legal moves of a state. To know the name of an illegal move too, the
# moves below this number are named in advance.
_NAMED_IN_ADVANCE = 256
_MOST_LISTED = 12

Split = Callable[[str], list[str]]
# Ways to split a text into words. The strictest comes first, since a name may have any character.
_SPLITS: tuple[Split, ...] = (
    str.split,
    words_in,
    lambda text: words_in(without_arrows(text).lower()),
)


class _UnknownNameError(InputError):
    """A word is not the name of a move."""


def interpret(instance: PathInstance, written: Written) -> list[Interpretation]:
    """The ways to read a path, with the one to judge by first."""
    reader = _Reader(find_problem(instance.problem).definition, instance)
    moves = written.after(r"(?m:^)Moves")
    is_numbers = are_integers(moves.words)
    if is_numbers and written.is_from_json and not moves.groups:  # as `--json` prints them
        return [reader.by_number(moves.words)]

    found = []
    if reader.has_names or not is_numbers:
        try:
            found.append(reader.by_name(moves.text))
        except _UnknownNameError:
            if moves.is_empty:
                return [reader.by_number([])]
            if not is_numbers:
                raise
    is_named = bool(found)
    if not is_numbers or (is_named and moves != written):  # `solve` prints names after "Moves:"
        return found

    is_json_list = moves.text.startswith("[") and not moves.groups
    found.insert(0 if is_json_list else len(found), reader.by_number(moves.words))
    if states := reader.states_in(moves.words):
        begins_at_start = states[0] == instance.start
        rows = moves.groups or (moves.lines if begins_at_start else [])
        is_laid_out = bool(rows) and all(len(row) == len(instance.start) for row in rows)
        if is_laid_out and (begins_at_start or not is_named):
            found.insert(0, reader.by_states(states))
        elif is_laid_out or begins_at_start or states[-1] == instance.goal:
            found.append(reader.by_states(states))
        if is_laid_out and instance.rows and len(instance.start) == 2:  # the cells of a map
            swapped = reader.by_states([state[::-1] for state in states])
            mend = "write each cell as X,Y, with its column first"
            found.append(replace(swapped, description="cells ROW,COL", mend=mend))
    return found


class _Reader:
    """Follows the problem's own rules, but only to read a path. The verifier judges the path."""

    def __init__(self, definition: Definition, instance: PathInstance) -> None:
        self._definition = definition
        self._instance = instance
        self._world = instance.world
        self.has_names = definition.move_name is not None

    def by_number(self, numbers: Sequence[str]) -> Interpretation:
        """The moves, from their numbers."""
        moves = list(map(int, numbers))
        description = "the moves' numbers, as in --json" if self.has_names else "moves"
        mend = "write one list in square brackets"
        return Interpretation(description, moves, hint=self._hint(moves), mend=mend)

    def by_name(self, text: str) -> Interpretation:
        """The moves, from their names."""
        *stricter, loosest = _SPLITS
        for split in stricter:
            with suppress(_UnknownNameError):
                return self._by_name(text, split)
        return self._by_name(text, loosest)

    def states_in(self, numbers: Sequence[str]) -> list[State]:
        """The numbers as whole states, in the problem's normal form; none if they are not."""
        length = len(self._instance.start)
        if len(numbers) % length:
            return []
        states = []
        for first in range(0, len(numbers), length):
            state = tuple(map(int, numbers[first : first + length]))
            with suppress(InputError):  # if it is no state, `by_states` finds no move to it
                state = self._definition.state_of(state, self._world)
            states.append(state)
        return states

    def by_states(self, states: Sequence[State]) -> Interpretation:
        """The cheapest move from each state to the next. The start may be left out."""
        if states[0] != self._instance.start:
            states = [self._instance.start, *states]
        moves: list[int] = []
        fault = None
        for number, (before, after) in enumerate(pairwise(states), 1):
            costs = {}
            for move in self._legal_moves(before):
                child, cost = self._definition.after(before, move, self._world)
                if child == after:
                    costs[move] = cost
            if not costs:
                fault = (
                    f"move {number} goes from {words(before)} to {words(after)}, "
                    "which no legal move does"
                )
                break
            moves.append(min(costs, key=costs.__getitem__))
        mend = "put each state in brackets, and begin with the start"
        return Interpretation("the states along the path", moves, fault, mend=mend)

    def _by_name(self, text: str, split: Split) -> Interpretation:
        given = split(text)
        known = {}
        for move in range(_NAMED_IN_ADVANCE):
            with suppress(PluginError):  # the number is not a move at all
                known[move] = tuple(split(self._name(move)))
        moves: list[int] = []
        state: State | None = self._instance.start  # None after an illegal move
        position = 0
        while position < len(given):
            legal = [] if state is None else self._legal_moves(state)
            for move in legal:
                if move not in known:
                    known[move] = tuple(split(self._name(move)))
            # A legal move goes before an illegal one, whose name may be longer or the same.
            meant = _named_at(given, position, known, legal)
            if len(meant) > 1:
                raise InputError(
                    f"it is ambiguous: move {len(moves) + 1}, {self._name(meant[0])}, may be the "
                    f"move numbered {' or '.join(map(str, meant))}; give the moves' numbers, as "
                    "`solve --json` does"
                )
            meant = meant or _named_at(given, position, known, known)
            if not meant:
                example = self._listed(legal or self._legal_moves(self._instance.start))
                raise _UnknownNameError(
                    f"cannot read move {len(moves) + 1}, {given[position][:40]!r}; "
                    f"write moves such as {example}, with spaces between them"
                )
            move = meant[0]
            moves.append(move)
            position += len(known[move])
            if state is not None and move in legal:
                state, _ = self._definition.after(state, move, self._world)
            else:
                state = None
        mend = 'write "Moves:" before them'
        return Interpretation("the moves' names", moves, hint=self._hint(moves), mend=mend)

    def _hint(self, moves: Sequence[int]) -> str | None:
        """The state in which the first illegal move is made, and the legal moves there."""
        state = self._instance.start
        for number, move in enumerate(moves, 1):
            legal = self._legal_moves(state)
            if move not in legal:
                return (
                    f"Before move {number} the state is {words(state)}. "
                    f"Its legal moves: {self._listed(legal)}."
                )
            state, _ = self._definition.after(state, move, self._world)
        return None

    def _legal_moves(self, state: State) -> list[int]:
        return [int(move) for move in self._definition.legal_moves(state, self._world)]

    def _name(self, move: int) -> str:
        return self._definition.name_of(move, self._world)

    def _listed(self, moves: Sequence[int]) -> str:
        names = [self._name(move) for move in moves[:_MOST_LISTED]]
        if len(moves) > _MOST_LISTED:
            names.append("…")
        return " ".join(names) or "none"


def _named_at(
    given: list[str], position: int, names: Mapping[int, tuple[str, ...]], moves: Iterable[int]
) -> list[int]:
    """Those of the moves that have the longest name with which the words at a position begin."""
    by_length = defaultdict[int, list[int]](list)
    for move in dict.fromkeys(moves):
        name = names[move]
        if name and tuple(given[position : position + len(name)]) == name:
            by_length[len(name)].append(move)
    return by_length[max(by_length, default=0)]
