"""Notices boards that were probably meant for another of the named goals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from boardsearch.files.notes import Doubt
from boardsearch.tiles.instance import GOALS, Puzzle, Shape, goal_name, make_goal
from boardsearch.tiles.parity import is_solvable

_SAMPLE = 200  # boards of one size whose distances are compared
_MANY = 20  # so many boards do not nearly all lie nearer to another goal by chance


def goal_doubts(puzzles: Sequence[Puzzle], chosen: bool) -> list[Doubt]:
    """At most one for each size. Of a goal that the user has `chosen`, only parity is checked."""
    by_shape: dict[Shape, list[Puzzle]] = defaultdict(list)
    for puzzle in puzzles:
        by_shape[puzzle.rows, puzzle.cols].append(puzzle)
    return [doubt for alike in by_shape.values() if (doubt := _doubt(alike, chosen))]


def _doubt(puzzles: Sequence[Puzzle], chosen: bool) -> Doubt | None:
    first, sample = puzzles[0], puzzles[:_SAMPLE]
    distances = {}
    for name in GOALS:
        goal = make_goal(name, first.rows, first.cols)
        if goal != first.goal and all(is_solvable(replace(p, goal=goal)) for p in sample):
            distances[name] = [_manhattan(replace(p, goal=goal)) for p in sample]
    if not distances:
        return None
    others = sorted(distances, key=lambda name: sum(distances[name]))
    subject = f"the {first.rows}x{first.cols} {'boards are' if len(puzzles) > 1 else 'board is'}"
    if not any(map(is_solvable, puzzles)):
        text = (
            f"{subject} unsolvable for the goal {goal_name(first)}, "
            f"but solvable for {' and '.join(others)}, which may be meant"
        )
    elif not chosen and _far_nearer(distances[others[0]], [_manhattan(p) for p in sample]):
        text = (
            f"{subject} far nearer to {others[0]}, which may be meant, than to {goal_name(first)}"
        )
    else:
        return None
    return Doubt(text, ("goal", others[0]))


def _far_nearer(other: Sequence[int], own: Sequence[int]) -> bool:
    nearer = sum(a < b for a, b in zip(other, own, strict=True))
    if len(own) >= _MANY and nearer >= 0.9 * len(own):
        return True
    return (3 if len(own) == 1 else 2) * sum(other) < sum(own)


def _manhattan(puzzle: Puzzle) -> int:
    home = {tile: divmod(cell, puzzle.cols) for cell, tile in enumerate(puzzle.goal)}
    return sum(
        abs(cell // puzzle.cols - home[tile][0]) + abs(cell % puzzle.cols - home[tile][1])
        for cell, tile in enumerate(puzzle.board)
        if tile
    )
