"""The animation of a path of a problem that `search.problem` defines."""

from collections.abc import Iterator, Sequence
from functools import partial

from boardbench.animation.canvas import Frame, KeyEntry
from boardbench.animation.paths import step_caption
from boardbench.animation.shapes import Picture, Scenery
from boardbench.contract import Event
from boardsearch.core.problem import find_problem
from boardsearch.core.result import Result
from boardsearch.search.defining.drawing import backdrop, key_of, picture
from boardsearch.search.defining.world import PathInstance, State


def scenery(instance: PathInstance) -> Scenery:
    """The problem's own drawing."""
    definition = find_problem(instance.problem).definition
    shapes = partial(picture, definition, instance)
    return Scenery(shapes, key_of(definition), backdrop(definition, instance.world))


def states_along(instance: PathInstance, solution: Sequence[int]) -> list[State]:
    """The states of a path."""
    definition = find_problem(instance.problem).definition
    return [state for state, _ in definition.replay(instance, solution)]


def key(instance: PathInstance, events: Sequence[Event]) -> list[KeyEntry]:
    """What the colours of `frames` mean."""
    drawing = scenery(instance)
    return drawing.key(shape for event in events for shape in drawing.shapes(event["state"]))


def frames(instance: PathInstance, events: Sequence[Event], result: Result) -> Iterator[Frame]:
    """Each state of the path, as the problem draws it."""
    drawing = scenery(instance)
    pictures = [drawing.shapes(event["state"]) for event in events]
    all_shapes = {shape for shapes in pictures for shape in shapes}
    staying = Picture(all_shapes, drawing.backdrop)
    for step, (event, shapes) in enumerate(zip(events, pictures, strict=True)):
        yield Frame(staying.with_shapes(shapes), step_caption(step, event))
        staying = staying.with_shapes([shape for shape in shapes if shape.stays])
