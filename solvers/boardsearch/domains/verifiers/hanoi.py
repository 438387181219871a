"""Checks answers on the towers of Hanoi."""

from collections.abc import Sequence

from boardsearch.base.errors import InputError


def path_cost(start: tuple[int, ...], goal: tuple[int, ...], moves: Sequence[int]) -> int:
    """The number of moves, if they lead from the start to the goal."""
    towers = _towers(start)
    for number, move in enumerate(moves, 1):
        source, target = divmod(move, 10)
        if source == target or source not in range(4) or target not in range(4):
            raise InputError(f"move {number} is {move}, which does not name two different pegs")
        if not towers[source]:
            raise InputError(f"move {number} takes a disc from peg {source}, which is empty")
        disc = towers[source].pop()
        if towers[target] and towers[target][-1] < disc:
            raise InputError(f"move {number} puts a disc on a smaller one, on peg {target}")
        towers[target].append(disc)
    if towers != _towers(goal):
        peg_of = {disc: peg for peg, tower in enumerate(towers) for disc in tower}
        end = " ".join(str(peg_of[disc]) for disc in range(len(start)))
        raise InputError(f"its moves do not end on the goal, but on {end}")
    return len(moves)


def is_solvable(start: tuple[int, ...], goal: tuple[int, ...]) -> bool:
    """Three pegs already let any arrangement of the discs reach any other."""
    return len(start) == len(goal)


def _towers(pegs: tuple[int, ...]) -> list[list[int]]:
    """The discs on each peg, from the bottom up."""
    largest_first = range(len(pegs) - 1, -1, -1)
    return [[disc for disc in largest_first if pegs[disc] == peg] for peg in range(4)]
