"""What differs between two sets of runs."""

from dataclasses import dataclass

import pandas as pd

from boardbench.analysis.comparison import paired_ratio
from boardbench.analysis.machine import Machine
from boardbench.metrics import TIME
from boardsearch.core.result import ANSWERED, FAULTY, Status, exceeds

_KEYS = ["instance_key", "solver", "repetition"]
_NAMES = ["experiment", "instance_set", "instance"]
_ANSWERS = ["path_length", "path_cost", "solution_count", "distinct_count"]
_COUNTERS = ["iterations", "expanded", "generated", "backtracks"]
COLUMNS = [
    *_KEYS,
    *_NAMES,
    "status",
    *_ANSWERS,
    *_COUNTERS,
    "cpu_seconds",
    "wall_seconds",
    "reference_seconds",
    "threads",
    "cpu",
]


@dataclass(frozen=True)
class Changes:
    """`changes` has a row for each run and column that differs; `times` one for each solver."""

    paired: int
    only_old: int
    only_new: int
    changes: pd.DataFrame
    times: pd.DataFrame
    same_cpu: bool


def changes_between(old: pd.DataFrame, new: pd.DataFrame) -> Changes:
    """Pair runs by what the instance is and the solver's label, whatever their names or order."""
    old, new = (
        runs.drop_duplicates([*_KEYS, "experiment"]).reset_index(names="row") for runs in (old, new)
    )
    # A solver may run under different limits in two experiments, so prefer the old run from the
    # experiment of the same name.
    pairs = new.merge(old, on=_KEYS, suffixes=("", "_old"))
    pairs = pairs.sort_values(
        "experiment", key=lambda name: name != pairs.experiment_old, kind="stable"
    )
    pairs = pairs.drop_duplicates("row").sort_values("row")
    both_answered = pairs.status.isin(ANSWERED) & pairs.status_old.isin(ANSWERED)
    found = [_differences(pairs, "status", _status_is_worse(pairs))]
    old_weighted, new_weighted = (
        pairs[f"path_cost{end}"].notna() & (pairs[f"path_cost{end}"] != pairs[f"path_length{end}"])
        for end in ("_old", "")
    )
    weighted = old_weighted | new_weighted
    for column in (*_ANSWERS, *_COUNTERS):
        before = pairs[f"{column}_old"]
        after = pairs[column]
        comparable = both_answered & before.notna() & after.notna()
        worse = pd.Series(column in _ANSWERS, pairs.index)
        if column == "path_length":  # where moves have costs, a longer path may be as good
            worse = (after > before) & ~weighted
        elif column == "path_cost":
            worse = exceeds(after, before)
            comparable &= weighted & (worse | exceeds(before, after))
        found.append(_differences(pairs[comparable], column, worse[comparable]))
    return Changes(
        paired=len(pairs),
        only_old=len(old) - pairs.row_old.nunique(),
        only_new=len(new) - len(pairs),
        changes=pd.concat(found).sort_values("worse", ascending=False, kind="stable"),
        times=_time_ratios(pairs[both_answered & (pairs.path_length.fillna(1) > 0)]),
        same_cpu=bool((pairs.cpu == pairs.cpu_old).all()),
    )


def _status_is_worse(pairs: pd.DataFrame) -> pd.Series:
    lost = pairs.status_old.isin(ANSWERED) & (pairs.status != Status.SOLVED)
    return lost | (pairs.status.isin(FAULTY) & ~pairs.status_old.isin(FAULTY))


def _differences(pairs: pd.DataFrame, column: str, worse: pd.Series) -> pd.DataFrame:
    kind = {"status": "object", "path_cost": "float64"}.get(column, "int64")
    before, after = (pairs[name].astype(kind).astype(object) for name in (f"{column}_old", column))
    table = pairs[[*_NAMES, "solver", "repetition"]].assign(
        column=column, old=before, new=after, worse=worse
    )
    return table[before != after]


def _time_ratios(pairs: pd.DataFrame) -> pd.DataFrame:
    times = pd.DataFrame(
        {
            end: pairs[f"cpu_seconds{end}"].where(
                pairs[f"threads{end}"] == 1, pairs[f"wall_seconds{end}"]
            )
            for end in ("", "_old")
        }
    )
    times["slowness"] = pairs.reference_seconds / pairs.reference_seconds_old
    references = pd.concat([pairs.reference_seconds, pairs.reference_seconds_old])
    machine = Machine.of(references) if times.slowness.notna().any() else Machine()
    medians = times.groupby([pairs.solver, pairs.instance_key]).median()
    rows = [
        (solver, *paired_ratio(part[""], part["_old"], TIME, machine, part.slowness)[:4])
        for solver, part in medians.groupby("solver")
    ]
    return pd.DataFrame(rows, columns=["solver", "pairs", "ratio", "low", "high"])
