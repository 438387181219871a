"""The ratio of two solvers' costs on the same instances."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardbench.analysis import inference
from boardbench.analysis.inference import Estimate, Floats
from boardbench.metrics import Metric

# A shared machine can be this many times slower at one moment than at another. So a ratio of times
# that were not taken in turns may be wrong by this factor, however many instances there are.
DRIFT = 2.0
# Taking turns removes the drift, but not the luck of where a solver's code lies in memory.
LAYOUT = 1.005


def log_ratio(
    values: ArrayLike, others: ArrayLike, metric: Metric, turns: Floats | None = None
) -> Estimate:
    """The mean logarithm of `values` ÷ `others`, which have a cost for each instance.

    `turns[instance, round]` is the log ratio of the times taken in turns, or NaN. Where an instance
    has two rounds or more, they replace its times from the runs.
    """
    values = np.maximum(values, metric.floor)
    others = np.maximum(others, metric.floor)
    if not len(values):
        return Estimate()
    logs = np.log(values / others).round(12)  # so that costs which differ by rounding are equal
    # A cost under the resolution may in truth be as large as the resolution.
    allowances = np.log(np.maximum(metric.resolution / np.minimum(values, others), 1))
    if metric.timed:
        allowances += np.log(DRIFT)
    by_round = inference.NO_ERROR
    if turns is not None:
        in_turns = np.isfinite(turns).sum(axis=1) >= 2
        if in_turns.any():
            logs[in_turns], error = inference.over_rounds(turns[in_turns])
            error = inference.without_scatter(error, turns[in_turns])
            allowances[in_turns] = np.log(LAYOUT)
            by_round = inference.StandardError(error.size * in_turns.mean(), error.freedom)
    # Small counts can give the same ratio on every instance by chance, as they are integers.
    least_spread = (1 / np.maximum(values, others)).mean() if metric.is_count else 0
    estimate = inference.mean_of(logs, float(least_spread))
    return replace(estimate, by_round=by_round, allowance=float(allowances.mean()))


def calibrated_log_ratio(
    values: Floats, others: Floats, metric: Metric, drawn: NDArray[np.bool_], turns: Floats
) -> Estimate:
    """The log ratio of the runs' times on all instances, less the error that a sample shows in it.

    `turns` is as for `log_ratio`, but only for the `drawn` instances. They are a random sample, so
    the mean by which their turns differ from their runs holds for all instances, whatever its
    cause. This is the more precise where solvers differ much from one instance to the next.
    """
    of_runs = log_ratio(values, others, metric)
    logs = np.log(np.maximum(values, metric.floor) / np.maximum(others, metric.floor))[drawn]
    # With equal values, an instance that has no turns shows no error, but gets its allowance.
    smaller = np.minimum(values, others)[drawn]
    errors = log_ratio(smaller, smaller, metric, turns - logs[:, None])
    size = math.hypot(of_runs.by_instance.size, errors.by_instance.size)
    return replace(
        errors,
        pairs=of_runs.pairs,
        mean=of_runs.mean + errors.mean,
        by_instance=inference.StandardError(size, errors.by_instance.freedom),
        skew=of_runs.skew,
    )
