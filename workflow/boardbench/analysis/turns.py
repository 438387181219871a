"""The times that an experiment's solvers took in turns."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from boardbench.analysis.inference import Floats
from boardbench.metrics import TIME


class Turns:
    """One experiment's usable turns on one problem.

    `rows` has `solver`, `instance_key`, `round`, `time`, and `run_time`: the time that the same run
    took in runs.parquet. `sample` has the keys of the instances that were drawn for timing, or is
    None if all were.
    """

    def __init__(
        self, rows: pd.DataFrame, budget: float, sample: Collection[int] | None = None
    ) -> None:
        self.rows = rows
        self.budget = budget
        self.sample = sample
        self.rounds = int(rows["round"].max()) if len(rows) else 0
        self._keys = pd.Index(rows.instance_key.unique())
        self._tables: dict[tuple[str, bool], Floats] = {}

    def is_drawn(self, keys: pd.Index) -> NDArray[np.bool_]:
        """Which of these instances are in the sample."""
        if self.sample is None:
            return np.ones(len(keys), bool)
        return np.asarray(keys.isin(list(self.sample)))

    def against_runs(self, solver: str, keys: pd.Series) -> float:
        """The geometric mean of a solver's times in turns ÷ those of its runs; 1 if it has none."""
        logs = self.logs(solver, pd.Index(keys.unique()).intersection(self._keys), relative=True)
        return float(np.exp(np.nanmean(logs))) if np.isfinite(logs).any() else 1.0

    def logs(self, solver: str, keys: pd.Index, relative: bool = False) -> Floats:
        """The solver's log time for each of these instances and each round, or else NaN.

        If `relative`, each time is first divided by the time that the same run took before.
        """
        if (solver, relative) not in self._tables:
            own = self.rows[self.rows.solver == solver]
            logs = np.log(own.time.clip(lower=TIME.floor))
            if relative:
                logs -= np.log(own.run_time.clip(lower=TIME.floor))
            # The extra row, which stays NaN, is found under the index -1 of an unknown key.
            table = np.full((len(self._keys) + 1, self.rounds), np.nan)
            table[self._keys.get_indexer(own.instance_key), own["round"] - 1] = logs
            self._tables[solver, relative] = table
        return np.asarray(self._tables[solver, relative][self._keys.get_indexer(keys)])


def speed_by_round(rows: pd.DataFrame) -> pd.DataFrame:
    """For each round: the geometric mean of its times, each ÷ that run's time over all rounds."""
    logs = np.log(rows.time.clip(lower=TIME.floor) / rows.run_time.clip(lower=TIME.floor))
    usual = logs.groupby([rows.solver, rows.instance_key], observed=True).transform("mean")
    table = (logs - usual).groupby(rows["round"]).agg(runs="size", relative="mean")
    return table.assign(relative=np.exp(table.relative)).reset_index()
