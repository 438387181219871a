"""The animation of a path of a problem that `search.problem` defines."""

from collections.abc import Iterator, Sequence

from boardbench.animation.canvas import Frame
from boardbench.animation.paths import step_caption
from boardbench.animation.shapes import Picture
from boardbench.contract import Event
from boardsearch.core.problem import find_problem
from boardsearch.core.result import Result
from boardsearch.search.defining.drawing import backdrop, picture
from boardsearch.search.defining.world import PathInstance


def frames(instance: PathInstance, events: Sequence[Event], result: Result) -> Iterator[Frame]:
    """Each state of the path, as the problem draws it."""
    definition = find_problem(instance.problem).definition
    pictures = [picture(definition, instance, event["state"]) for event in events]
    all_shapes = {shape for shapes in pictures for shape in shapes}
    staying = Picture(all_shapes, backdrop(definition, instance.world))
    for step, (event, shapes) in enumerate(zip(events, pictures, strict=True)):
        yield Frame(staying.with_shapes(shapes), step_caption(step, event))
        staying = staying.with_shapes([shape for shape in shapes if shape.stays])
