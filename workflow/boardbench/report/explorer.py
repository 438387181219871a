"""The data behind an experiment's list of instances, which a script sorts, filters and plays."""

import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from boardbench.presentation.section import Section
from boardbench.store import format
from boardsearch.core.result import ANSWERED, FAULTY, STATUS_MEANINGS

# Bounds that keep the file to a few megabytes, so that a page opens at once.
MOST_INSTANCES = 2000
MOST_RUNS = 20_000
MOST_STEPS = 500_000
_MOST_REPETITIONS = 10
_LONGEST_REASON = 400
_LONGEST_FACT = 20_000  # characters; longer text, such as a million placed queens, is omitted


@dataclass(frozen=True)
class Explorer:
    """`script` sets a variable to the data. `omitted` says in sentences what is not in it."""

    script: str
    omitted: list[str]


def explorer_of(section: Section) -> Explorer:
    """Build the data for the instance list.

    A large experiment is cut down: instances with invalid or crashed runs are chosen first, then
    those with unanswered runs, then an even sample of the rest.
    """
    runs, omitted = chosen_runs(section)
    places = list(runs.instance_row.drop_duplicates().sort_values())
    recorder = section.recorder
    columns = [
        "instance_set",
        "instance",
        "rows",
        "cols",
        "size",
        *recorder.facts,
        *recorder.columns,
    ]
    columns = list(dict.fromkeys(columns))
    instances: dict[int, dict[str, Any]] = {
        place: {name: _short(value) for name, value in row.items() if _fits(value)} | {"runs": []}
        for place, row in zip(places, section.instances(places, *columns), strict=True)
    }
    texts = ["detail", "solution_count", "distinct_count"]
    stored = format.take(section.layout.runs, runs.index, [*texts, "solution"])
    # The shortest solutions are kept, as they are the ones that a person would watch.
    lengths = pc.list_value_length(stored["solution"]).fill_null(0).to_numpy()
    order = np.argsort(lengths, kind="stable")
    kept = order[lengths[order].cumsum() <= MOST_STEPS]
    solutions = dict(zip(kept.tolist(), stored["solution"].take(kept).to_pylist(), strict=True))
    if dropped := len(order) - len(kept):
        omitted.append(
            f"The {dropped:,} longest solutions cannot be played; runs.parquet has them."
        )
    metrics = [metric.name for metric in section.metrics]
    rows = runs[["instance_row", "repetition", "status", *metrics]].assign(
        solver=runs.solver.cat.codes
    )
    records = zip(rows.to_dict("records"), stored.select(texts).to_pylist(), strict=True)
    for at, (run, text) in enumerate(records):
        run |= {
            "reason": (text.pop("detail") or "")[:_LONGEST_REASON] or None,
            "solution": solutions.get(at),
            **{name: count if count is None else f"{count:,}" for name, count in text.items()},
        }
        own = instances[run.pop("instance_row")]
        own["runs"].append({key: _short(value) for key, value in run.items() if _fits(value)})
    data = {
        "problem": section.problem,
        "solvers": list(section.names.values()),
        "metrics": [{"name": m.name, "title": m.title, "spent": m.spent} for m in section.metrics],
        "rankBy": section.rank_by.name,
        "facts": dict(recorder.facts),
        "meanings": STATUS_MEANINGS,
        "instances": list(instances.values()),
    }
    return Explorer(f"const experiment = {json.dumps(data, separators=(',', ':'))};\n", omitted)


def chosen_runs(section: Section) -> tuple[pd.DataFrame, list[str]]:
    runs = section.runs
    omitted = []
    trouble = runs.status.isin(FAULTY).astype("int8") + ~runs.status.isin(ANSWERED)
    repetitions = min(section.experiment.repetitions, _MOST_REPETITIONS)
    room = max(1, min(MOST_INSTANCES, MOST_RUNS // (repetitions * len(section.solvers))))
    worst = trouble.groupby(runs.instance_row).max()
    if len(worst) > room:
        # Failures get at most half of the room, so that ordinary instances are there too.
        chosen = _spread(worst.index[worst == 2], room)
        chosen += _spread(worst.index[worst == 1], (room - len(chosen)) // 2)
        chosen += _spread(worst.index.difference(chosen), room - len(chosen))
        runs = runs[runs.instance_row.isin(chosen)]
        omitted.append(
            f"This lists {len(chosen):,} of the {len(worst):,} instances: first those with "
            "invalid or unanswered runs, then an even sample. runs.parquet has all."
        )
    if section.experiment.repetitions > repetitions:
        turn = runs.groupby(["instance_row", "solver", "status"], observed=True).cumcount()
        in_turns = runs.loc[turn.sort_values(kind="stable").index]
        runs = in_turns.groupby(["instance_row", "solver"], observed=True).head(repetitions)
        omitted.append(
            f"Of a solver's {section.experiment.repetitions:,} repetitions, {repetitions} are "
            "listed, chosen to show every way in which they ended. They are no fair sample."
        )
    return runs.sort_values(["instance_row", "solver", "repetition"]), omitted


def _spread(values: pd.Index, most: int) -> list[int]:
    places = np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)
    return list(values[places])


def _fits(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_FACT
    return value is not None and not (isinstance(value, float) and math.isnan(value))


def _short(value: Any) -> Any:
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(f"{value:.4g}")
    return value
