"""Plays the rounds in which one problem's solvers take turns."""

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
_WARM_UP_SHARE = 0.1  # of a solver's time in a round, or else:
_WARM_UP_SECONDS = 0.01

StoredRun = Mapping[str, Any]  # the columns of a run, with its `time`


@dataclass(frozen=True)
class Sample:
    """The drawn instances, and the stored runs that the solvers are to repeat on them."""

    sizes: Indices  # a number for each instance's size
    settings: Indices  # the same for its size, goal and cost, for which a solver is set up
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
                if spent + cost > budget:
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
        for solver in self._rng.permutation(len(self._players)).tolist():
            self._take_turn(solver, self._warm_up(solver), is_timed=False)
        for block in self._blocks():
            for solver in self._rng.permutation(len(self._players)).tolist():
                self._take_turn(solver, block, is_timed=True)
            if time.monotonic() - began - self._setup.sum() > most_seconds:
                return

    def _warm_up(self, solver: int) -> list[int]:
        """The solver's quickest instance, if that is quick. A process's first run is slow."""
        seconds = np.where(self._chosen[solver], self._sample.seconds[solver], np.inf)
        quickest = int(seconds.argmin())
        total = seconds[self._chosen[solver]].sum()
        is_quick = seconds[quickest] <= max(_WARM_UP_SHARE * total, _WARM_UP_SECONDS)
        return [quickest] if is_quick else []

    def _blocks(self) -> Iterator[list[int]]:
        """The instances in a random order, but with those that share a set-up together."""
        settings = self._sample.settings
        order = self._rng.permutation(np.flatnonzero(self._chosen.any(axis=0)))
        setting_order = self._rng.permutation(settings.max() + 1)
        order = order[setting_order[settings[order]].argsort(kind="stable")]
        shortest = np.where(self._chosen, self._sample.seconds, np.inf).min(axis=0)
        block: list[int] = []
        for instance in order.tolist():
            block.append(instance)
            if shortest[block].sum() >= _BLOCK_SECONDS or len(block) == _LONGEST_BLOCK:
                yield block
                block = []
        if block:
            yield block

    def _take_turn(self, solver: int, block: Sequence[int], is_timed: bool) -> None:
        player = self._players[solver]
        instances = [instance for instance in block if self._chosen[solver, instance]]
        if not instances:
            return
        stored = []
        for instance in instances:
            repetitions = self._sample.runs[solver][instance]
            stored.append(repetitions[int(self._rng.integers(len(repetitions)))])
        turns = [(at, run["repetition"]) for at, run in zip(instances, stored, strict=True)]
        results = list(player.play(turns, self._cpu))
        for instance, run, result in zip(instances, stored, results, strict=False):
            self._setup[solver] += result.setup_seconds
            difference = player.difference(result, run)
            if difference:
                self._chosen[solver, instance] = False
            if is_timed or difference:
                self._record(solver, instance, run, result, difference)
        if self._cpu is None:  # the system has found the first worker a CPU, which all now share
            self._cpu = player.cpu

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
