"""The job that builds a lookup table."""

import sys

from boardbench.planning.plugins import load_quietly
from boardbench.supervision.supervisor import Finished, supervise
from boardbench.supervision.watch import WorkerLimits
from boardsearch.base.errors import PluginError
from boardsearch.cache.tables import LookupTable
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Limits


def build_table(table: LookupTable, threads: int) -> None:
    """Build a table into the cache.

    If a plug-in's table fails, the job does not. The runs that need it will end with that error.
    """
    if not table.plugins:
        table.load(threads)
        return

    def build(meter: Meter) -> None:
        table.load(threads)

    load_quietly(table.plugins)
    try:
        outcome = supervise(build, WorkerLimits(Limits(), table.setup_time))
    except PluginError as error:
        print(error, file=sys.stderr)
        return
    if not isinstance(outcome, Finished):
        print(f"{table.title} was not built: {outcome.detail}", file=sys.stderr)
