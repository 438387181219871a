"""How the instances of a problem that `search.problem` defines appear in the results."""

from boardbench.contract import Recorder
from boardsearch.core.problem import find_problem
from boardsearch.jit.compiling import Array
from boardsearch.search.audit import audit_by_exploring
from boardsearch.search.defining.drawing import Shape, backdrop, picture
from boardsearch.search.defining.world import PathInstance, State


def _describe(instance: PathInstance) -> dict[str, object]:
    columns: dict[str, object] = {"state": instance.start, "goal": instance.goal}
    if instance.world.name:
        columns["world"] = instance.world.name
    return columns


def _draw(instance: PathInstance, state: State) -> tuple[list[Shape], Array | None]:
    definition = find_problem(instance.problem).definition
    return picture(definition, instance, state), backdrop(definition, instance.world)


RECORDS = Recorder(
    columns={"state": "list", "goal": "list", "world": "string"},
    describe=_describe,
    groupings=("depth", "world"),
    figures=("quality-against-effort", "h-against-distance"),
    tables=("branching", "quality"),
    facts={"world": "World", "optimal_cost": "Optimum"},
    one_stands_for_all=False,
    audit=audit_by_exploring,
    draw=_draw,
)
