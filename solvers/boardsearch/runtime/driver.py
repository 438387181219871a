"""Runs a solver on instances: set-up, the timed search, and the check of the answer."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from boardsearch.base.errors import InputError, PluginError
from boardsearch.core.components import TUNED, Instance, Prepared
from boardsearch.core.result import (
    ANSWERED,
    FAULTY,
    FIRST_NAMED,
    INITIAL_H,
    ITERATIONS,
    LIMIT_OF,
    NOT_COUNTED,
    Answer,
    Result,
    Status,
    WrongAnswerError,
    is_rounded_from,
    solved,
)
from boardsearch.core.solver import Solver
from boardsearch.jit.compiling import modules_of, while_compiling
from boardsearch.runtime.anytime import Incumbent
from boardsearch.runtime.enumeration import Enumeration
from boardsearch.runtime.helpers import prefer_helpers_of
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.randomness import derive_seed
from boardsearch.runtime.run import FIRST_SLICE, LimitError, Limits, Observer, Run
from boardsearch.runtime.seeding import Draws, RandomSource, generators_in, restoring, seeded

DEFAULT_SEED = 2020103732
_WARM_UP_NODES = 64
_UNOBSERVED = Observer()


class _Search(NamedTuple):
    """An algorithm or its twin, prepared for one setting."""

    function: Callable[..., Answer]
    given: Any  # the function's second argument: the heuristic, or what `Algorithm.prepare` made
    modules: tuple[str, ...]  # the modules that define the structs in `given`
    compiled: bool
    tuned: bool
    # Set if the search serves every goal of a world. It makes the search ready for an instance.
    aim: Callable[[Any], object] | None = None


@dataclass(slots=True)
class _RunRecord:
    """What is known of a run besides its answer and its counters.

    It is filled in as the run goes, so a plug-in's failure does not lose what was known by then.
    """

    random: bool
    incumbent: Incumbent | None = None
    search: _Search | None = None
    enumeration: Enumeration | None = None
    setup_seconds: float = 0.0
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    initial_estimate: float | None = None
    limit: str | None = None
    ran_program: bool = False  # whether a whole solver left the search to another program
    cut_short: bool = False  # whether an anytime search was stopped, and answers with its best path


class Driver:
    """One solver under one set of limits. It keeps the heuristic prepared between runs."""

    def __init__(
        self, solver: Solver, limits: Limits, seed: int = DEFAULT_SEED, meter: Meter | None = None
    ) -> None:
        self._solver = solver
        self._limits = limits
        self._seed = seed
        self._meter = meter or Meter(solver.has_plugin)
        self._params = solver.algorithm.own(solver.params)
        self._twin = solver.twin if self._params.pop(TUNED.name, False) else None
        self._by_wall_clock = solver.threads > 1
        # A plug-in may be thousands of times slower than a built-in heuristic.
        self._first_slice = 8 if solver.has_plugin else FIRST_SLICE
        self._counter_names = solver.algorithm.counter_names
        self._fresh_counters = np.full_like(self._meter.counters, NOT_COUNTED)
        slots = [slot for slot in solver.algorithm.counters if isinstance(slot, int)]
        self._fresh_counters[slots] = 0
        self._fresh_counters[FIRST_NAMED : FIRST_NAMED + len(self._counter_names)] = 0
        self._world: Hashable = None  # the world and the setting that `_heuristic` is ready for
        self._setting: Hashable = None
        self._heuristic = Prepared(None)
        # The next two are keyed by `tuned`: True for the twin, and False for the plain algorithm.
        self._ready: dict[bool, _Search] = {}  # the searches that are prepared for this setting
        self._warm: set[bool] = set()  # the searches that have had their warm-up run
        self._generators: list[RandomSource] = []  # a plug-in's own random number generators
        self._set_up_drew = False  # whether a plug-in's set-up for this setting drew a number
        self._set_up_made: dict[tuple[str, bool], list[object]] = {}  # see `_setting_up`
        self._has_run = False

    def run(
        self, instance: Instance, repetition: int = 1, observer: Observer = _UNOBSERVED
    ) -> Result:
        """Solve one instance and check the answer. A plug-in's failure becomes an `error`."""
        problem = self._solver.problem
        record = _RunRecord(random=self._solver.random)
        if problem.has_shortest:
            record.incumbent = Incumbent(partial(self._checked_cost, instance))
        try:
            if reason := problem.why_unsolvable(instance):
                self._clear()
                self._meter.counters[INITIAL_H] = NOT_COUNTED  # the heuristic is never called
                answer = Answer(Status.UNSOLVABLE, reason)
            else:
                answer = self._set_up_and_search(instance, repetition, observer, record)
        except PluginError as error:
            self._clear()
            answer = Answer(Status.ERROR, str(error))
            record.random |= self._set_up_drew
        answer, verified = self._verify(instance, answer, record.enumeration)
        return self._result(instance, answer, verified, record)

    def _set_up_and_search(
        self, instance: Instance, repetition: int, observer: Observer, record: _RunRecord
    ) -> Answer:
        """Return the solver's answer, not yet verified, and fill in the record."""
        search, record.setup_seconds = self._set_up(instance, observer)
        record.search = search
        if observer.solution and instance.task == "all":
            verify = partial(self._solver.problem.verify, instance)
            record.enumeration = Enumeration(verify, observer.solution)
            observer = replace(observer, solution=record.enumeration.pass_on)
        run = self._new_run(search, instance, repetition, observer, self._limits)
        incumbent = record.incumbent
        run.incumbent = incumbent
        run.other_random_numbers = lambda: self._seeded(lambda: self._seed, self._generators)
        with self._seeded(lambda: run.seed, self._generators) as draws:
            answer, record.cpu_seconds, record.wall_seconds = self._search(search, instance, run)
        record.random |= draws.drew or self._set_up_drew
        if not self._has_run:  # a plug-in may make a generator when it first needs one
            record.random |= self._find_generators()
            self._has_run = True
        record.limit = LIMIT_OF.get(answer.status)
        if incumbent and incumbent.solution is not None:
            answer, record.cut_short = self._with_incumbent(
                answer, incumbent, run, record.cpu_seconds
            )
        record.initial_estimate = run.initial_h
        record.ran_program = run.ran_program
        record.setup_seconds += self._meter.seconds_paused
        return answer

    def _verify(
        self, instance: Instance, answer: Answer, enumeration: Enumeration | None
    ) -> tuple[Answer, bool | None]:
        """Check an answer. Returns it, marked invalid if it is wrong, and `Result.verified`."""
        verified = None
        if answer.status in ANSWERED:
            try:
                verified = self._checked(instance, answer)
                if enumeration:
                    enumeration.check(answer.total)
            except WrongAnswerError as fault:
                answer = answer._replace(status=Status.INVALID, detail=str(fault))
            except PluginError as error:  # from the rules of a user's problem
                answer = Answer(Status.ERROR, str(error))
        if answer.status is Status.INVALID:
            verified = False
        return answer, verified

    def _checked(self, instance: Any, answer: Answer) -> bool | None:
        """Whether an answer is confirmed. A cost without its path can only be refuted."""
        if answer.cost is None:
            return self._solver.problem.verify(instance, answer)
        if answer.solution is None:
            if not instance.weighted and answer.cost % 1:
                raise WrongAnswerError(f"it gives the cost {answer.cost:g}, but every move costs 1")
            if (
                answer.cost == 0
                and self._solver.problem.reversible
                and instance.start != instance.goal
            ):
                raise WrongAnswerError("it gives the cost 0, but the start is not the goal")
            return None
        cost = self._checked_cost(instance, list(answer.solution))
        if not is_rounded_from(answer.cost, cost):
            raise WrongAnswerError(
                f"it gives the cost {answer.cost:.9g}, but its path costs {cost:.9g}"
            )
        return True

    def _result(
        self, instance: Instance, answer: Answer, verified: bool | None, record: _RunRecord
    ) -> Result:
        """Put together a run's result from its checked answer, its record and the counters."""
        solver = self._solver
        meter = self._meter
        solution = answer.solution
        if isinstance(solution, np.ndarray):
            solution = solution.tolist()
        length = None
        cost = None
        if solution is not None and answer.status is Status.SOLVED:
            length = solver.problem.path_length(instance, solution)
            cost = None if length is None else self._cost(instance, solution, length)
        elif answer.status is Status.SOLVED and answer.cost is not None:
            cost = answer.cost
            length = None if instance.weighted else int(cost)
        claims_optimal = False if record.cut_short else solver.claims_optimal
        counts = meter.counts(is_optimal=answer.status is Status.SOLVED and bool(claims_optimal))
        initial_estimate = record.initial_estimate
        if initial_estimate is None and counts["initial_h"] is not None:
            initial_estimate = float(counts["initial_h"])
        improvements = None
        if record.incumbent and solver.algorithm.anytime:
            improvements = record.incumbent.improvements
        search = record.search
        compiled = search.compiled if search else not solver.algorithm.opaque
        return Result(
            answer.status,
            answer.detail,
            **counts,
            solution_count=answer.total,
            distinct_count=answer.distinct,
            path_length=length,
            solution=solution,
            claims_optimal=claims_optimal,
            verified=verified,
            cpu_seconds=record.cpu_seconds,
            wall_seconds=record.wall_seconds,
            setup_seconds=record.setup_seconds,
            peak_memory_bytes=meter.peak_memory,
            compiled=compiled or record.ran_program,
            path_cost=cost,
            bound=None if record.cut_short else solver.bound,
            improvements=improvements,
            tuned=bool(search and search.tuned),
            initial_estimate=initial_estimate,
            limit=record.limit,
            random=record.random,
        )

    def _cost(self, instance: Instance, solution: Sequence[int], length: int) -> float:
        path_cost = self._solver.problem.path_cost
        if instance.weighted and path_cost:
            return float(path_cost(instance, solution))
        return float(length)

    def _checked_cost(self, instance: Instance, solution: list[int]) -> float:
        self._solver.problem.verify(instance, solved(solution))
        return self._cost(instance, solution, len(solution))

    def _with_incumbent(
        self, answer: Answer, incumbent: Incumbent, run: Run, seconds: float
    ) -> tuple[Answer, bool]:
        """The answer of a run that has reported paths, and whether the run was cut short."""
        if answer.status is Status.SOLVED:
            if answer.solution is not None:
                try:
                    incumbent.offer(answer.solution, seconds, run.counters.item(ITERATIONS))
                except WrongAnswerError:
                    return answer, False  # `_verify` will mark this answer invalid
            return solved(incumbent.solution or []), False
        if answer.status in FAULTY or not self._solver.algorithm.anytime:
            return answer, False
        return Answer(Status.SOLVED, answer.detail, incumbent.solution), True

    def _clear(self) -> None:
        self._meter.peak_memory = 0
        self._meter.counters[:] = self._fresh_counters
        self._meter.name_counters(self._counter_names)

    def _set_up(self, instance: Instance, observer: Observer) -> tuple[_Search, float]:
        """Prepare the heuristic and compile the search, unless an earlier run has done so.

        Returns the search, and the seconds that this took.
        """
        began = time.monotonic()
        if instance.setting != self._setting:
            self._change_setting(instance)
        # A twin has no graph or position that could report its expansions.
        twin = None if instance.weighted or observer.search_tracer else self._twin
        tuned = bool(twin and twin.applies(instance, self._heuristic, **self._params))
        if tuned not in self._ready:
            self._clear()
            with self._setting_up(instance, "algorithm"):
                self._ready[tuned] = self._prepare(instance, tuned)
        search = self._ready[tuned]
        if search.aim:
            search.aim(instance)
        if tuned not in self._warm and not self._solver.algorithm.opaque:
            self._warm_up(search, instance)
            self._warm.add(tuned)
            self._find_generators()
        return search, time.monotonic() - began

    def _change_setting(self, instance: Instance) -> None:
        """Prepare the heuristic for a new setting, and drop the searches that do not serve it."""
        self._clear()  # a supervisor reports the counters if the set-up crashes
        if reason := self._solver.unsupported(instance):
            raise InputError(reason)
        self._setting = None
        is_new_world = instance.world != self._world
        self._set_up_drew = False
        self._set_up_made = {}
        heuristic = self._heuristic_for(instance)
        if is_new_world or heuristic.integer != self._heuristic.integer:
            self._ready = {}
        self._ready = {tuned: search for tuned, search in self._ready.items() if search.aim}
        self._heuristic = heuristic
        self._world = instance.world
        self._setting = instance.setting

    def _warm_up(self, search: _Search, instance: Instance) -> None:
        """Search for a few iterations, so that the kernels are compiled before a timed run."""
        brief = replace(self._limits, nodes=_WARM_UP_NODES)
        run = self._new_run(search, instance, 0, _UNOBSERVED, brief)
        with self._seeded(lambda: run.seed, self._generators):
            self._search(search, instance, run)

    def _seeded(
        self, seed: Callable[[], int], own: Sequence[RandomSource]
    ) -> AbstractContextManager[Draws]:
        """Seed a plug-in's random numbers for a block.

        Built-in solvers draw from their run's own generator, so for them this does nothing.
        """
        return seeded(seed(), own) if self._solver.has_plugin else nullcontext(Draws())

    @contextmanager
    def _setting_up(self, instance: Instance, part: str) -> Iterator[None]:
        """Seed the set-up of the heuristic or the algorithm by the setting, as many runs share it.

        A plug-in's own generator objects are not reseeded here, and are restored afterwards.
        """
        if not self._solver.has_plugin:
            yield
            return
        functions = self._solver.functions
        prefer_helpers_of(functions)
        seed = partial(derive_seed, self._seed, instance.setting, part)
        with restoring(generators_in(functions)), self._seeded(seed, ()) as draws:
            yield
        self._set_up_drew |= draws.drew
        # What was made for another goal replaces what was made for the last such goal.
        self._set_up_made[part, self._setting is None] = draws.kept
        self._find_generators()

    def _find_generators(self) -> bool:
        """Look for a plug-in's generator objects, and say whether there are new ones."""
        known = len(self._generators)
        if self._solver.has_plugin:
            made = [value for values in self._set_up_made.values() for value in values]
            self._generators = generators_in([*self._solver.functions, *made])
        return len(self._generators) > known

    def _heuristic_for(self, instance: Instance) -> Prepared:
        """The heuristic, prepared for an instance's goal. The current one is reused if it fits."""
        heuristic = self._solver.heuristic
        if heuristic is None or instance.setting == self._setting:
            return self._heuristic
        with self._setting_up(instance, "heuristic"):
            if self._heuristic.aimed and instance.world == self._world:
                return self._heuristic.aimed(instance)
            return heuristic.prepared(instance, self._solver.params)

    def _prepare(self, instance: Instance, tuned: bool) -> _Search:
        algorithm = self._solver.algorithm
        heuristic = self._heuristic
        if algorithm.prepare and not tuned:
            prepared = algorithm.prepare(instance, self._heuristic_for, **self._params)
            compiled = prepared.compiled and heuristic.compiled
            return _Search(algorithm.search, prepared.value, (), compiled, False, prepared.aimed)
        function = self._twin.search if self._twin and tuned else algorithm.search
        modules = modules_of(heuristic.value)
        return _Search(function, heuristic.value, modules, heuristic.compiled, tuned)

    def _new_run(
        self,
        search: _Search,
        instance: Instance,
        repetition: int,
        observer: Observer,
        limits: Limits,
    ) -> Run:
        seed = (self._seed, instance.identity, repetition)
        return Run(
            self._meter,
            limits,
            observer,
            search.modules,
            seed,
            self._first_slice,
            self._by_wall_clock,
        )

    def _search(self, search: _Search, instance: Instance, run: Run) -> tuple[Answer, float, float]:
        """Run a search on the clock. Returns its answer, and its CPU and wall seconds."""
        meter = self._meter
        limits = run.limits
        finished = False
        self._clear()
        token = while_compiling.set(meter.paused)
        meter.start()
        try:
            answer = search.function(instance, search.given, run, **self._params)
            finished = True
        except LimitError as limit:
            answer = Answer(limit.status, limit.reason or limits.reason(limit.status))
        except MemoryError:
            answer = Answer(Status.MEMORY_LIMIT, "the machine refused more memory")
        except WrongAnswerError as fault:
            answer = Answer(Status.INVALID, str(fault))
        except PluginError as error:
            answer = Answer(Status.ERROR, str(error))
        finally:
            cpu, wall = meter.stop(at_mark=finished)
            while_compiling.reset(token)
        # An answer that came after a limit does not count. Limits are checked only between slices,
        # so the outcome would otherwise depend on where the last slice happened to end.
        if answer.status in ANSWERED:
            seconds = wall if self._by_wall_clock else cpu
            if limits.time is not None and seconds > limits.time:
                answer = Answer(Status.TIME_LIMIT, limits.reason(Status.TIME_LIMIT))
            elif limits.memory is not None and meter.peak_memory > limits.memory:
                answer = Answer(Status.MEMORY_LIMIT, limits.reason(Status.MEMORY_LIMIT))
        return answer, cpu, wall
