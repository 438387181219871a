"""Chooses which runs to time in turns, and says when more rounds would add nothing."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from boardbench.analysis import inference
from boardbench.analysis.inference import FEW, Floats
from boardbench.analysis.ratios import DRIFT, LAYOUT
from boardbench.metrics import TIME

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

USUAL_ROUNDS = 6  # the sample is chosen so that the budget pays for at least this many
_FEWEST_ROUNDS = 3  # the same, where runs are long
_SETUP_SECONDS = 0.1  # to start a worker and load its compiled code
_TURN_SECONDS = 2e-4  # to ask for a run, verify it and pass back its result
_CLOSE = 3.0  # two solvers are close if their runs' times are within this factor
_SHARE_OF_THE_REST = 0.2  # of a round, for the solvers that are close to no other
# Where two solvers' log ratios spread more than this, the analysis takes the spread from the runs.
# The sample then has to measure only the runs' own noise, which is about this large.
_MOST_SPREAD = 0.2
_MOST_DRAWN = 10_000


@dataclass(frozen=True)
class Schedule:
    """The instances that were drawn, and for each solver which of them it is timed on."""

    drawn: Indices
    chosen: Mask  # [solver, place in `drawn`]


def make_schedule(
    seconds: Floats, costs: Floats, sizes: Indices, budget: float, rng: np.random.Generator
) -> Schedule:
    """Choose the runs of a round.

    `seconds[solver, instance]` is a run's time, or NaN if it cannot be repeated, and `costs` has
    what repeating it takes from the budget. `sizes` has a number for each instance's size.

    The instances are a simple random sample. The longest runs among them may be left out, which the
    analysis allows for.
    """
    order = rng.permutation(len(sizes))[:_MOST_DRAWN]
    logs = np.log(np.maximum(seconds[:, order], TIME.floor))
    logs = _with_a_rival(logs)
    logs[~_affordable_solvers(logs, budget)] = np.nan
    logs = _with_a_rival(logs)
    costs = np.where(np.isnan(logs), 0, costs[:, order] + _TURN_SECONDS)
    is_close, spread = _close_runs(logs, sizes[order])
    solvers = int(costs.any(axis=1).sum())
    size_count = len(np.unique(sizes))
    close_costs = (costs * is_close).sum(axis=0)
    other_costs = costs * ~is_close
    for rounds in (USUAL_ROUNDS, _FEWEST_ROUNDS):
        room = max(budget / rounds - solvers * _SETUP_SECONDS, budget / rounds / 4)
        room_of_the_rest = min(_SHARE_OF_THE_REST * room, other_costs.sum())
        count = _sample_size(close_costs, room - room_of_the_rest, spread, size_count)
        timed = _cheapest(close_costs[:count], room - room_of_the_rest)
        if timed.sum() >= min(FEW, np.count_nonzero(close_costs)):
            break
    chosen = is_close[:, :count] & timed
    others = other_costs[:, :count]
    chosen |= _cheapest(others.ravel(), room_of_the_rest).reshape(others.shape)
    return Schedule(order[:count], chosen & (chosen.sum(axis=0) >= 2))


def _with_a_rival(logs: Floats) -> Floats:
    """Drop the runs on the instances that only one solver can repeat."""
    return np.where(np.isfinite(logs).sum(axis=0) >= 2, logs, np.nan)


def _affordable_solvers(logs: Floats, budget: float) -> Mask:
    """The fastest solvers, as many as can be set up in each round within half the budget."""
    most = max(2, int(budget / 2 / _FEWEST_ROUNDS / _SETUP_SECONDS))
    behind = np.nan_to_num(logs - np.fmin.reduce(logs, axis=0), nan=np.log(100))
    places = behind.mean(axis=1).argsort(kind="stable").argsort()
    return np.asarray(places < most)


def _close_runs(logs: Floats, sizes: Indices) -> tuple[Mask, float]:
    """The runs of the solvers that are close to another at their size; all runs if there are none.

    Also returns the standard deviation of the closest pair's log ratios.
    """
    is_close = np.zeros(logs.shape, bool)
    pairs = []
    for size in np.unique(sizes):
        for pair in combinations(range(len(logs)), 2):
            ratios = logs[pair[0]] - logs[pair[1]]
            shared = (sizes == size) & np.isfinite(ratios)
            if not shared.any():
                continue
            distance = abs(ratios[shared].mean())
            pairs.append((distance, float(ratios[shared].std())))
            if distance < np.log(_CLOSE):
                is_close[list(pair)] |= shared
    _, spread = min(pairs, default=(0, 0.0))
    return is_close if is_close.any() else np.isfinite(logs), min(spread, _MOST_SPREAD)


def _sample_size(costs: Floats, room: float, spread: float, size_count: int) -> int:
    """How many of these instances to draw, for the narrowest interval.

    A larger sample has a smaller error. But it has more runs that are too long for a round, and
    their times may be off by the machine's drift.
    """
    if costs.sum() <= room:
        return len(costs)

    def width(count: int) -> float:
        wanted = np.count_nonzero(costs[:count])
        if not wanted:
            return np.inf
        untimed = 1 - _cheapest(costs[:count], room).sum() / wanted
        per_size = max(wanted / size_count, 2)
        error = inference.t_quantile(per_size - 1) * spread / np.sqrt(per_size)
        return float(error + untimed * np.log(DRIFT))

    fewest = min(2 * size_count, len(costs))
    counts = np.unique(np.geomspace(fewest, len(costs), 100).round().astype(int))
    return min(reversed(counts.tolist()), key=width)  # type: ignore[no-any-return]


def _cheapest(costs: Floats, room: float) -> Mask:
    """As many of the items that have a cost as fit in the room."""
    order = costs.argsort(kind="stable")
    fits = np.zeros(len(costs), bool)
    fits[order] = costs[order].cumsum() <= room
    return fits & (costs > 0)


def unsettled(logs: Floats, sizes: Indices) -> set[int]:
    """The solvers that further rounds would compare more precisely with some other.

    `logs[solver, instance, round]` are the log times so far. Whether a difference is significant
    plays no part, since stopping on that would make the tests too generous.
    """
    found: set[int] = set()
    for pair in combinations(range(len(logs)), 2):
        ratios = logs[pair[0]] - logs[pair[1]]
        is_timed = np.isfinite(ratios).sum(axis=1) >= 2
        for size in np.unique(sizes[is_timed]):
            by_instance, by_round = inference.over_rounds(ratios[is_timed & (sizes == size)])
            estimate = inference.mean_of(by_instance)
            negligible = [np.log(LAYOUT) / 2, abs(estimate.mean) / 25]
            if estimate.pairs > 1:
                negligible.append(estimate.by_instance.size / 3)
            if by_round.size > max(negligible):
                found.update(pair)
    return found
