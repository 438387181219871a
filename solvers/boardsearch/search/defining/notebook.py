"""An instance of a declared problem in a notebook, in the problem's own drawing."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from boardsearch.core import markup
from boardsearch.core.components import size_name
from boardsearch.core.problem import find_problem
from boardsearch.search.defining.definition import Definition
from boardsearch.search.defining.drawing import Shape, backdrop, picture
from boardsearch.search.defining.svg import figure
from boardsearch.search.defining.world import PathInstance, State, words

_MOST_IN_TRAIL = 1000  # shapes
_LONGEST_IN_CAPTION = 12  # elements of a state


def figures(instance: PathInstance, solution: Sequence[int] | None) -> Markup:
    """The start and the goal, any trail that a solution leaves, and the solution's moves."""
    definition: Definition = find_problem(instance.problem).definition
    behind = backdrop(definition, instance.world)
    start = picture(definition, instance, instance.start)
    trail_per_state = sum(shape.stays for shape in start)
    start_caption = _caption("Start", instance.start)
    goal_caption = _caption("Goal", instance.goal)
    if trail_per_state:  # then one picture has the whole path
        trail = _trail(definition, instance, solution or (), trail_per_state)
        pictures = [figure(f"{start_caption}. {goal_caption}", [*trail, *start], behind)]
    else:
        goal = picture(definition, instance, instance.goal)
        pictures = [figure(start_caption, start, behind), figure(goal_caption, goal, behind)]
    world = instance.world.name or f"size {size_name(instance)}"
    shown = markup.heading(f"{instance.problem}, {world}") + markup.side_by_side(pictures)
    if solution is not None:
        names = [definition.name_of(move, instance.world) for move in solution[: markup.MOST_STEPS]]
        shown += markup.steps("Moves", names, len(solution))
    return markup.without_maths(shown)


def _caption(role: str, state: State) -> str:
    return f"{role}: {words(state)}" if len(state) <= _LONGEST_IN_CAPTION else role


def _trail(
    definition: Definition, instance: PathInstance, solution: Sequence[int], per_state: int
) -> list[Shape]:
    """The shapes that stay, from evenly spaced states of a path."""
    states = [state for state, _ in definition.replay(instance, solution)]
    stride = math.ceil(len(states) * per_state / _MOST_IN_TRAIL)
    trail = []
    for state in states[::stride]:
        trail += [shape for shape in picture(definition, instance, state) if shape.stays]
    return trail[:_MOST_IN_TRAIL]
