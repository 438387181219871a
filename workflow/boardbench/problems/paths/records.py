"""How the instances of a problem that `search.problem` defines appear in the results."""

from boardbench.contract import Recorder
from boardsearch.search.audit import audit_by_exploring
from boardsearch.search.defining.world import PathInstance


def _describe(instance: PathInstance) -> dict[str, object]:
    columns: dict[str, object] = {"state": instance.start, "goal": instance.goal}
    if instance.world.name:
        columns["world"] = instance.world.name
    return columns


RECORDS = Recorder(
    columns={"state": "list", "goal": "list", "world": "string"},
    describe=_describe,
    groupings=("depth", "world"),
    figures=("quality-against-effort", "h-against-distance"),
    tables=("branching", "quality"),
    facts={"world": "World", "optimal_cost": "Optimum"},
    one_stands_for_all=False,
    audit=audit_by_exploring,
)
