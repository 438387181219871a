"""Plays the rounds in which one problem's solvers take turns."""

import math
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardbench.analysis.inference import Floats
from boardbench.metrics import TIME
from boardbench.running.journal import storable
from boardbench.running.timing.player import Player
from boardbench.running.timing.schedule import USUAL_ROUNDS, Indices, Mask, unsettled
from boardsearch.core.result import Result

_MOST_ROUNDS = 100
# Short runs are made in blocks, since the first run of a turn finds the CPU's caches cold.
_BLOCK_SECONDS = 2e-3
_LONGEST_BLOCK = 50
_TURN_SECONDS = 0.04  # the shortest turn within a long run; pausing takes little of it
# Two rounds give a very wide interval, so a third may overdraw the budget by this factor.
_OVERDRAFT = 1.25
_USUAL_MEMORY_LIMIT = 2 * 10**9
# A warm-up may take this share of a solver's time in a round, or else these seconds.
_WARM_UP_SHARE = 0.1
_WARM_UP_SECONDS = 0.01
_FEWEST_WARM_UPS = 3

StoredRun = Mapping[str, Any]  # the columns of a run, with its `time`


@dataclass(frozen=True)
class Sample:
    """The drawn instances, and the stored runs that the solvers are to repeat on them."""

    sizes: Indices  # a number for each instance's size
    worlds: Indices  # the same for its world, for which a search is set up
    settings: Indices  # the same for its world and goal, for which a heuristic is set up
    seconds: Floats  # [solver, instance]: the mean time of the stored runs
    chosen: Mask  # [solver, instance]: whether it is timed
    runs: Sequence[Sequence[Sequence[StoredRun]]]  # [solver][instance]: the repetitions


def seconds_used() -> float:
    """A clock for the budget: the CPU time of this process and of its workers that have ended."""
    return sum(os.times()[:4])


class Rounds:
    """Each round has a fresh worker for each solver, and its own random order."""

    def __init__(self, players: Sequence[Player], sample: Sample, rng: np.random.Generator) -> None:
        self._players = players
        self._sample = sample
        self._rng = rng
        self._chosen = sample.chosen.copy()  # a run that does not repeat is not tried again
        self._logs: list[Floats] = []  # for each round: [solver, instance]
        self._setup = np.zeros(len(players))  # seconds, in this round
        self._cpu: int | None = None
        self.rows: list[dict[str, Any]] = []

    def play(self, budget: float) -> None:
        """Play two rounds at least, and then as long as the budget lasts and more would help."""
        spent = 0.0
        while self._chosen.any() and len(self._logs) < _MOST_ROUNDS:
            cpu_before = seconds_used()
            began = time.monotonic()
            try:
                self._play_round(2 * budget)
            finally:
                for player in self._players:
                    player.stop()
            # A solver that sleeps uses no CPU time, but must not keep the job going for ever.
            cost = max(seconds_used() - cpu_before, (time.monotonic() - began) / 2)
            # A long set-up is not charged. In the first round it may be compiling, which is cached.
            is_slow_to_start = self._setup > max(budget / USUAL_ROUNDS, 1)
            cost = max(cost - self._setup[is_slow_to_start].sum(), 0)
            spent += cost
            if len(self._logs) >= 2:
                most = _OVERDRAFT * budget if len(self._logs) == 2 else budget
                if spent + cost > most:
                    return
                self._chosen[is_slow_to_start] = False
            if len(self._logs) >= USUAL_ROUNDS:
                needed = unsettled(np.stack(self._logs, axis=2), self._sample.sizes)
                self._chosen[[at not in needed for at in range(len(self._players))]] = False
            self._chosen &= self._chosen.sum(axis=0) >= 2

    def _play_round(self, most_seconds: float) -> None:
        """The round is cut short if, set-up aside, it takes longer than `most_seconds`."""
        self._logs.append(np.full(self._chosen.shape, np.nan))
        self._setup[:] = 0
        self._cpu = None
        began = time.monotonic()
        solvers = range(len(self._players))
        warm_ups = [self._warm_up(solver) for solver in solvers]
        self._take_turns(warm_ups, is_timed=False)
        for block in self._blocks():
            # A solver might remember its warm-up, so that instance is not timed in this round.
            blocks = [[at for at in block if at not in warm_up] for warm_up in warm_ups]
            self._take_turns(blocks, is_timed=True)
            if time.monotonic() - began - self._setup.sum() > most_seconds:
                return

    def _warm_up(self, solver: int) -> list[int]:
        """An instance for the solver's first run, which is slow in any process; or none.

        The quick instances serve in turn, so each is timed in most rounds.
        """
        seconds = self._sample.seconds[solver]
        longest = max(_WARM_UP_SHARE * seconds[self._chosen[solver]].sum(), _WARM_UP_SECONDS)
        quick = np.flatnonzero(self._chosen[solver] & (seconds <= longest)).tolist()
        return [quick[len(self._logs) % len(quick)]] if len(quick) >= _FEWEST_WARM_UPS else []

    def _blocks(self) -> Iterator[list[int]]:
        """The instances in a random order, but with those that share a set-up together."""
        order = self._rng.permutation(np.flatnonzero(self._chosen.any(axis=0)))
        for groups in (self._sample.settings, self._sample.worlds):
            group_order = self._rng.permutation(groups.max() + 1)
            order = order[group_order[groups[order]].argsort(kind="stable")]
        shortest = np.where(self._chosen, self._sample.seconds, np.inf).min(axis=0)
        block: list[int] = []
        for instance in order.tolist():
            block.append(instance)
            if shortest[block].sum() >= _BLOCK_SECONDS or len(block) == _LONGEST_BLOCK:
                yield block
                block = []
        if block:
            yield block

    def _take_turns(self, blocks: Sequence[Sequence[int]], is_timed: bool) -> None:
        """Have each solver run its block of instances, in turns of a random order."""
        waiting: dict[int, list[tuple[int, StoredRun]]] = {}
        for solver, block in enumerate(blocks):
            runs = [(at, self._some_run(solver, at)) for at in block if self._chosen[solver, at]]
            if runs:
                self._players[solver].begin([(at, run["repetition"]) for at, run in runs])
                waiting[solver] = runs
        lengths = self._turn_lengths(waiting)
        while waiting:
            for solver in self._rng.permutation(list(waiting)).tolist():
                player = self._players[solver]
                # The results are dealt with afterwards, so that nothing disturbs the runs.
                for result in list(player.advance(lengths[solver], self._cpu)):
                    instance, run = waiting[solver].pop(0)
                    self._setup[solver] += result.setup_seconds
                    difference = player.difference(result, run)
                    if difference:
                        self._chosen[solver, instance] = False
                    if is_timed or difference:
                        self._record(solver, instance, run, result, difference)
                if self._cpu is None:  # the system has found this worker a CPU, which all now share
                    self._cpu = player.cpu
                if not player.is_playing:
                    del waiting[solver]

    def _some_run(self, solver: int, instance: int) -> StoredRun:
        repetitions = self._sample.runs[solver][instance]
        return repetitions[int(self._rng.integers(len(repetitions)))]

    def _turn_lengths(
        self, waiting: Mapping[int, Sequence[tuple[int, StoredRun]]]
    ) -> dict[int, float]:
        """The seconds after which each solver is paused for the next.

        The machine drifts within a long run too. So long runs are cut into equally many turns, and
        all span the same stretch of time.
        """
        seconds = {}
        memory = 0
        can_pause = True
        for solver, runs in waiting.items():
            player = self._players[solver]
            seconds[solver] = sum(run["time"] for _, run in runs)
            memory += max(run["peak_memory_bytes"] for _, run in runs)
            # Paused searches keep their memory, and a plain-Python solver may watch the wall clock.
            can_pause &= memory <= (player.job.limits.memory or _USUAL_MEMORY_LIMIT)
            can_pause &= not player.solver.algorithm.opaque
        turns = min(seconds.values(), default=0) // _TURN_SECONDS
        if turns < 2 or not can_pause:
            return dict.fromkeys(seconds, math.inf)
        return {solver: seconds[solver] / turns for solver in seconds}

    def _record(
        self, solver: int, instance: int, run: StoredRun, result: Result, difference: str | None
    ) -> None:
        threads = self._players[solver].job.threads
        if not difference:
            seconds = result.wall_seconds if threads > 1 else result.cpu_seconds
            if run["random"]:  # repetitions differ, so each is scaled to their mean
                seconds *= self._sample.seconds[solver, instance] / max(run["time"], TIME.floor)
            self._logs[-1][solver, instance] = np.log(max(seconds, TIME.floor))
        self.rows.append(
            {
                **result._asdict(),
                "contestant": solver,
                "round": len(self._logs),
                "turn": len(self.rows) + 1,
                "repetition": run["repetition"],
                "repeated": not difference,
                "detail": storable(difference) if difference else None,
                "threads": threads,
                "instance_key": run["instance_key"],
            }
        )
