"""Reads timings.parquet, and gives each section its own turns."""

from collections.abc import Mapping

import msgspec
import pandas as pd

from boardbench.analysis.turns import Turns
from boardbench.store import format
from boardbench.store.layout import Layout
from boardbench.store.timings import TimingInfo

_RUN = ["solver", "instance_key", "repetition"]


class StoredTimings:
    """The turns that belong to a runs.parquet. A file that another plan wrote has none of them."""

    def __init__(self, layout: Layout, plan: str | None) -> None:
        self._layout = layout
        self._infos: dict[str, TimingInfo] = {}
        if layout.timings.exists():
            file = format.open_results(layout.timings, format.TIMINGS.names)
            if format.fact(file, "plan") == plan:
                infos = format.fact(file, "experiments")
                self._infos = msgspec.convert(infos, dict[str, TimingInfo])

    def turns_of(
        self, experiment: str, problem: str, runs: pd.DataFrame, keys: Mapping[str, str]
    ) -> Turns | None:
        """A section's turns, if it was timed. `keys` maps its solvers' labels to their keys."""
        if experiment not in self._infos:
            return None
        info = self._infos[experiment]
        columns = ["experiment", "problem", *_RUN, "round", "repeated"]
        columns += ["cpu_seconds", "wall_seconds", "threads"]
        rows = format.read(self._layout.timings, columns).to_pandas()
        rows = rows[(rows.experiment == experiment) & (rows.problem == problem)]
        # If one turn on an instance failed, the others there may be only the lucky ones.
        rows = rows[rows.groupby(["solver", "instance_key"]).repeated.transform("all")]
        rows = rows.assign(
            solver=rows.solver.map(keys).astype(runs.solver.dtype),
            time=rows.cpu_seconds.where(rows.threads == 1, rows.wall_seconds),
        )
        timed = runs.loc[runs.instance_key.isin(rows.instance_key), [*_RUN, "time"]]
        before = timed.drop_duplicates(_RUN).rename(columns={"time": "run_time"})
        rows = rows[[*_RUN, "round", "time"]].merge(before, on=_RUN)
        return Turns(rows, info.budget, info.samples.get(problem))
