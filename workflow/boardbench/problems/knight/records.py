"""How knight instances appear in the results."""

from boardbench.contract import Recorder
from boardsearch.knight.instance import Tour


def _describe(tour: Tour) -> dict[str, object]:
    return {"start": "{},{}".format(*tour.start), "order": tour.order, "closed": tour.closed}


RECORDS = Recorder(
    columns={"start": "string", "order": "string", "closed": "bool"},
    describe=_describe,
    groupings=("start", "order"),
    figures=("starts", "orders", "tour"),
    tables=("orders",),
    facts={"start": "Start", "order": "Order", "closed": "Closed"},
)
