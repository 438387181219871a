"""The data behind an experiment's list of instances and its comparison of two solvers.

Values are formatted here, by the function that the tables use, so that a page agrees with itself.
A list called `values` or `texts` has an entry for each of the section's metrics, in their order.
"""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from boardbench.presentation.section import Section
from boardbench.presentation.wording import amount, integer, listed
from boardbench.report.playable import LARGEST_SIDE, Absence, absences_note, solutions_of
from boardbench.report.sampling import chosen_runs
from boardbench.store import format
from boardsearch.core.result import ANSWERED, STATUS_MEANINGS, Status

_LONGEST_REASON = 400
_LONGEST_FACT = 20_000  # characters; longer text, such as a million placed queens, is omitted
_KEYS = ["instance_key", "solver"]


@dataclass(frozen=True)
class Explorer:
    """The data of an instance list.

    `script` is JavaScript that assigns the data to a variable. `omitted` has sentences that say
    what was left out of the data.
    """

    script: str
    omitted: list[str]
    solvers: int


@dataclass(frozen=True)
class _Statistic:
    """A way to make one value of all of a solver's repetitions on an instance."""

    name: str
    title: str
    meaning: str
    rows: pd.DataFrame  # as from `Section.reduced`, for the listed instances


def explorer_of(section: Section) -> Explorer:
    """Build the data for the instance list. A large experiment is cut down by `chosen_runs`."""
    runs, omitted = chosen_runs(section)
    instances = _instances(section, runs)
    omitted += _add_runs(section, runs, instances)
    statistics = list(_statistics(section, runs.instance_key))
    _add_results(section, runs, statistics, instances)
    metrics = [
        {
            "name": metric.name,
            "title": metric.title,
            "lessIsBetter": metric.less_is_better,
            "resolution": metric.resolution,
            "resolutionText": amount(metric.resolution, metric),
        }
        for metric in section.metrics
    ]
    data = {
        "solvers": [{"key": key, "name": name} for key, name in section.names.items()],
        "baseline": section.baseline,
        "metrics": metrics,
        "rankBy": section.rank_by.name,
        "statistics": [
            {"name": one.name, "title": one.title, "meaning": one.meaning} for one in statistics
        ],
        "facts": dict(section.recorder.facts),
        "meanings": STATUS_MEANINGS,
        "largestSide": LARGEST_SIDE,
        "total": section.runs.instance_row.nunique(),
        "instances": list(instances.values()),
        **_add_drawings(section, runs, instances),
    }
    script = f"const experiment = {json.dumps(data, separators=(',', ':'))};\n"
    return Explorer(script, omitted, len(section.solvers))


def _instances(section: Section, runs: pd.DataFrame) -> dict[int, dict[str, Any]]:
    """By `instance_row`: each instance of these runs, as yet without runs and results."""
    firsts = runs.drop_duplicates("instance_row")
    recorder = section.recorder
    columns = list(dict.fromkeys(["rows", "cols", *recorder.facts, *recorder.columns]))
    stored = section.instances(list(firsts.instance_row), *columns)
    described = firsts[["instance_row", "set", "instance", "size"]].assign(
        size_rank=firsts["size"].cat.codes, repeats=firsts.instance_key.duplicated()
    )
    return {
        row["instance_row"]: {
            "name": f"{row['set']} {row['instance']}",
            "size": row["size"],
            "sizeRank": row["size_rank"],
            "repeats": row["repeats"],  # whether an equal instance is listed before it
            "stored": _compact(facts),
            "runs": [],
        }
        for row, facts in zip(described.to_dict("records"), stored, strict=True)
    }


def _add_runs(
    section: Section, runs: pd.DataFrame, instances: Mapping[int, dict[str, Any]]
) -> list[str]:
    """Give each instance its runs. Returns sentences about the solutions that are left out."""
    columns = ["detail", "solution_count", "distinct_count", "verified", "solution"]
    stored = format.take(section.layout.runs, runs.index, columns)
    solutions = solutions_of(runs, stored)
    answers = stored.drop_columns("solution").to_pylist()
    rows = runs[["instance_row", "repetition", "status"]].assign(solver=runs.solver.cat.codes)
    records = zip(rows.to_dict("records"), answers, solutions, _texts(section, runs), strict=True)
    for run, answer, solution, texts in records:
        run["texts"] = texts
        run["note"] = _note(Status(run["status"]), answer, solution)
        if isinstance(solution, list):
            run["solution"] = solution
        instances[run.pop("instance_row")]["runs"].append(run)
    return absences_note(solutions)


def _note(status: Status, answer: Mapping[str, Any], solution: list[int] | Absence | None) -> str:
    """What the page says beside a run: its count, its reason, and why it shows no solution."""
    sentences = []
    if answer["solution_count"] is not None:
        count = f"Solutions: {integer(answer['solution_count'])}"
        if answer["distinct_count"] is not None:
            count += f", or {integer(answer['distinct_count'])} up to symmetry"
        sentences.append(f"{count}.")
    if detail := answer["detail"]:
        is_cut = len(detail) > _LONGEST_REASON
        sentences.append(detail[:_LONGEST_REASON] + "…" if is_cut else detail)
    elif status != Status.SOLVED:
        sentences.append(STATUS_MEANINGS[status])
    if isinstance(solution, Absence):
        sentences.append(solution)
    if solution is None and not sentences:
        sentences.append("It gave no solution to show.")
    return "\n".join(sentences)


def _statistics(section: Section, keys: pd.Series) -> Iterator[_Statistic]:
    """The statistics that a reader can choose from. The first is the one that the ranking uses."""

    def of_listed(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows.instance_key.isin(keys)]

    medians = of_listed(section.reduced())
    repetitions = section.experiment.repetitions
    if repetitions == 1:
        yield _Statistic("run", "one run", "", medians)
        return
    if section.repeated_random:
        meaning = (
            "As in the ranking, a value is the expected cost of a first success: the effort of "
            f"all {repetitions:,} repetitions ÷ the successes. For a metric that is not an effort, "
            "such as memory, it is the mean of the successes."
        )
        others = [name for key, name in section.names.items() if key not in section.repeated_random]
        if others:
            meaning += f" It is the median for the solvers that are not random: {listed(others)}."
        yield _Statistic("expected", "expected cost", meaning, of_listed(section.compared()))
    meaning = (
        f"A value is the median of all {repetitions:,} repetitions, with a failed one as "
        "infinitely costly. So there is none unless more than half gave an answer."
    )
    yield _Statistic("median", "median", meaning, medians)
    if ((medians.solved > 0) & (medians.solved < medians.runs)).any():
        meaning = (
            f"A value is the median of those of the {repetitions:,} repetitions that gave an "
            "answer. This flatters a solver that often fails."
        )
        rows = _medians_of_answers(section, of_listed(section.runs), medians)
        yield _Statistic("answered", "median of the answers", meaning, rows)


def _medians_of_answers(section: Section, runs: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """`rows`, with each metric replaced by its median over the runs that gave an answer."""
    names = [metric.name for metric in section.metrics]
    answers = runs[runs.status.isin(ANSWERED)].drop_duplicates([*_KEYS, "repetition"])
    medians = answers.groupby(_KEYS, observed=True)[names].median()
    return rows.drop(columns=names).join(medians, on=_KEYS).assign(covered=rows.solved > 0)


def _add_results(
    section: Section,
    runs: pd.DataFrame,
    statistics: list[_Statistic],
    instances: Mapping[int, dict[str, Any]],
) -> None:
    """Give each instance a result for each solver, or None if the solver was left out there.

    A result's `costs` has an entry for each statistic, which is None if that counts as no answer.
    """
    counts = statistics[0].rows
    results: dict[int, list[dict[str, Any] | None]] = {
        key: [None] * len(section.solvers) for key in counts.instance_key
    }
    costs = [_costs(section, statistic.rows) for statistic in statistics]
    columns = (counts.instance_key, counts.solver.cat.codes, counts.solved, counts.runs)
    for key, solver, solved, total in zip(*columns, strict=True):
        own = [of_statistic.get((key, solver)) for of_statistic in costs]
        results[key][solver] = {"solved": solved, "runs": total, "costs": own}
    trivial = set(counts.instance_key[counts.trivial])
    for row, key in runs.groupby("instance_row").instance_key.first().items():
        instances[row]["results"] = results[key]
        instances[row]["trivial"] = key in trivial


def _costs(section: Section, rows: pd.DataFrame) -> dict[tuple[int, int], dict[str, Any]]:
    """By instance key and solver number: the values and texts of the rows that have an answer."""
    rows = rows[rows.covered]
    keys = zip(rows.instance_key, rows.solver.cat.codes, strict=True)
    values = rows[[metric.name for metric in section.metrics]].to_numpy(float).tolist()
    return {
        key: {"values": list(map(_short, own)), "texts": texts}
        for key, own, texts in zip(keys, values, _texts(section, rows), strict=True)
    }


def _texts(section: Section, rows: pd.DataFrame) -> list[list[str]]:
    """For each row: its value of each metric, as the tables write it."""
    metrics = section.metrics
    values = rows[[metric.name for metric in metrics]].to_numpy(float).tolist()
    return [list(map(amount, own, metrics)) for own in values]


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


def _compact(record: Mapping[str, object]) -> dict[str, object]:
    """Drop a record's missing and overlong values, and round its floats."""
    return {name: _short(value) for name, value in record.items() if _fits(value)}


def _fits(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_FACT
    return _short(value) is not None


def _short(value: object) -> object:
    """A value for JSON. A float keeps the digits that the CSV files have."""
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return None
    return int(value) if value.is_integer() else float(f"{value:.12g}")
