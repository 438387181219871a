"""How the instances of a user's problem appear in the results."""

from boardbench.contract import Recorder
from boardsearch.search.audit import audit_by_exploring

RECORDS = Recorder(
    columns={"state": "list", "goal": "list"},
    describe=lambda instance: {"state": instance.start, "goal": instance.goal},
    groupings=("depth",),
    facts={"optimal_cost": "Optimum"},
    one_stands_for_all=False,
    audit=audit_by_exploring,
)
