"""The data behind an experiment's list of instances, which a script sorts, filters and plays."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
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
    """The data of an instance list.

    `script` is JavaScript that assigns the data to a variable. `omitted` has sentences that say
    what was left out of the data.
    """

    script: str
    omitted: list[str]


def explorer_of(section: Section) -> Explorer:
    """Build the data for the instance list.

    A large experiment is cut down: instances with invalid or crashed runs are chosen first, then
    those with unanswered runs, then an even sample of the rest.
    """
    runs, omitted = chosen_runs(section)
    instances = _instances(section, runs)
    texts = ["detail", "solution_count", "distinct_count"]
    stored = format.take(section.layout.runs, runs.index, [*texts, "solution"])
    solutions = _shortest_solutions(stored["solution"])
    dropped = len(runs) - len(solutions)
    if dropped:
        omitted.append(
            f"The {dropped:,} longest solutions cannot be played; runs.parquet has them."
        )
    metrics = [metric.name for metric in section.metrics]
    rows = runs[["instance_row", "repetition", "status", *metrics]].assign(
        solver=runs.solver.cat.codes
    )
    records = zip(rows.to_dict("records"), stored.select(texts).to_pylist(), strict=True)
    for at, (run, text) in enumerate(records):
        detail = text.pop("detail")
        run["reason"] = detail[:_LONGEST_REASON] if detail else None
        run["solution"] = solutions.get(at)
        for name, count in text.items():
            run[name] = None if count is None else f"{count:,}"
        instance = instances[run.pop("instance_row")]
        instance["runs"].append(_compact(run))
    data = {
        "problem": section.problem,
        "solvers": list(section.names.values()),
        "metrics": [{"name": m.name, "title": m.title, "spent": m.spent} for m in section.metrics],
        "rankBy": section.rank_by.name,
        "facts": dict(section.recorder.facts),
        "meanings": STATUS_MEANINGS,
        "instances": list(instances.values()),
        **_add_drawings(section, runs, instances),
    }
    return Explorer(f"const experiment = {json.dumps(data, separators=(',', ':'))};\n", omitted)


def _instances(section: Section, runs: pd.DataFrame) -> dict[int, dict[str, Any]]:
    """By `instance_row`: the stored facts of each instance of these runs, and an empty `runs`."""
    instance_rows = list(runs.instance_row.drop_duplicates().sort_values())
    recorder = section.recorder
    common = ["instance_set", "instance", "rows", "cols", "size"]
    columns = list(dict.fromkeys([*common, *recorder.facts, *recorder.columns]))
    stored = section.instances(instance_rows, *columns)
    return {
        instance_row: _compact(facts) | {"runs": []}
        for instance_row, facts in zip(instance_rows, stored, strict=True)
    }


def _add_drawings(
    section: Section, runs: pd.DataFrame, instances: Mapping[int, dict[str, Any]]
) -> dict[str, Any]:
    """Give each instance its stored pictures, if any. Returns the shapes and backdrops they use."""
    stored = format.fact(format.open_file(section.layout.instances), "drawings")
    drawings = format.unpacked(stored).get(section.problem) if stored else None
    if drawings is None:
        return {}
    worlds = set()
    for row, key in runs.groupby("instance_row").instance_key.first().items():
        if drawing := drawings["instances"].get(str(key)):
            instances[row]["drawing"] = drawing
            worlds.add(drawing["world"])
    backdrops = {key: image for key, image in drawings["backdrops"].items() if key in worlds}
    return {"shapes": drawings["shapes"] if worlds else [], "backdrops": backdrops}


def _shortest_solutions(solutions: pa.ChunkedArray) -> dict[int, list[int] | None]:
    """By position: as many solutions as fit in MOST_STEPS.

    The shortest solutions are kept, as they are the ones that a person would watch.
    """
    lengths = pc.list_value_length(solutions).fill_null(0).to_numpy()
    order = np.argsort(lengths, kind="stable")
    kept = order[lengths[order].cumsum() <= MOST_STEPS]
    return dict(zip(kept.tolist(), solutions.take(kept).to_pylist(), strict=True))


def chosen_runs(section: Section) -> tuple[pd.DataFrame, list[str]]:
    """The runs to list, and sentences that say which runs are left out."""
    runs = section.runs
    omitted = []
    # 2 for an invalid or crashed run, 1 for any other run without an answer, and 0 for an answer.
    trouble = (~runs.status.isin(ANSWERED)).astype("int8").mask(runs.status.isin(FAULTY), 2)
    repetitions = min(section.experiment.repetitions, _MOST_REPETITIONS)
    room = max(1, min(MOST_INSTANCES, MOST_RUNS // (repetitions * len(section.solvers))))
    worst = trouble.groupby(runs.instance_row).max()
    if len(worst) > room:
        chosen = _even_sample(worst.index[worst == 2], room)
        # Other failures get at most half of the remaining room, so that ordinary instances fit too.
        chosen += _even_sample(worst.index[worst == 1], (room - len(chosen)) // 2)
        chosen += _even_sample(worst.index.difference(chosen), room - len(chosen))
        runs = runs[runs.instance_row.isin(chosen)]
        omitted.append(
            f"This lists {len(chosen):,} of the {len(worst):,} instances: first those with "
            "invalid or unanswered runs, then an even sample. runs.parquet has all."
        )
    if section.experiment.repetitions > repetitions:
        # Take the first repetition of each status, then the second of each status, and so on.
        turn = runs.groupby(["instance_row", "solver", "status"], observed=True).cumcount()
        in_turns = runs.loc[turn.sort_values(kind="stable").index]
        runs = in_turns.groupby(["instance_row", "solver"], observed=True).head(repetitions)
        omitted.append(
            f"Of a solver's {section.experiment.repetitions:,} repetitions, {repetitions} are "
            "listed. They are chosen to show every status, so they are not a random sample."
        )
    return runs.sort_values(["instance_row", "solver", "repetition"]), omitted


def _even_sample(values: pd.Index, most: int) -> list[int]:
    places = np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)
    return list(values[places])


def _compact(record: Mapping[str, object]) -> dict[str, object]:
    """Drop a record's missing and overlong values, and round its floats."""
    return {name: _short(value) for name, value in record.items() if _fits(value)}


def _fits(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_FACT
    return value is not None and not (isinstance(value, float) and math.isnan(value))


def _short(value: object) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(f"{value:.4g}")
    return value
