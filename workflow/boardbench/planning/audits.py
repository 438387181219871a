"""Decides which heuristics are audited, on which goals and under which limits."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field

from boardbench.contract import folder_of, recorder_of
from boardbench.planning import sharding
from boardbench.planning.plan import GOALS_AUDITED, Shard
from boardbench.store.format import FORMAT_VERSION
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.hashing import digest
from boardsearch.core.components import Heuristic, Instance, size_name
from boardsearch.core.parameters import changed_params
from boardsearch.core.solver import Solver
from boardsearch.runtime.run import Limits
from boardsearch.search.audit import audit_other_goals

# An audit evaluates far more states than most runs, so for each goal it gets several runs' time.
_RUNS_PER_AUDIT = 10
_LEAST_SECONDS = 5.0
_SAMPLE_BYTES = 10**9  # beside the memory limit, for the states that it tests


def audit_limits(of_runs: Iterable[Limits]) -> Limits:
    """The limits on a plug-in's audit for one goal, from the highest limits of its runs."""
    times, memories = zip(*((limits.time, limits.memory) for limits in of_runs), strict=True)
    time = None if None in times else max(_RUNS_PER_AUDIT * float(max(times)), _LEAST_SECONDS)
    memory = None if None in memories else max(memories) + _SAMPLE_BYTES
    return Limits(time=time, memory=memory)


def is_audited(solver: Solver) -> bool:
    """Whether a solver has a heuristic that claims to be admissible, or that is a plug-in's."""
    heuristic = solver.heuristic
    if not heuristic or not (heuristic.admissible or heuristic.plugin_digest):
        return False
    return recorder_of(folder_of(solver.problem.name)).audit is not None


@dataclass
class HeuristicUse:
    """A heuristic under one setting of its parameters, and all that a study runs it on."""

    solver: Solver  # any one that has the heuristic
    shards: dict[str, Shard] = field(default_factory=dict)
    run_limits: set[Limits] = field(default_factory=set)

    @property
    def heuristic(self) -> Heuristic:
        assert self.solver.heuristic is not None
        return self.solver.heuristic

    @property
    def title(self) -> str:
        """The heuristic's name, with the parameters that are not at their defaults."""
        return self.heuristic.name + changed_params([self.heuristic], self.solver.params)

    @property
    def has_plugin(self) -> bool:
        """Whether the audit runs any code of a user's."""
        return bool(self.heuristic.plugin_digest or self.solver.problem.plugin_digest)

    @property
    def limits(self) -> Limits:
        return audit_limits(self.run_limits) if self.has_plugin else Limits()

    def goals(self) -> tuple[tuple[Instance, ...], tuple[str, ...]]:
        """An instance for each of the first few goals of each world, and the sizes with more."""
        examples = (one for shard in self.shards.values() for one in shard.examples)
        by_world = defaultdict[Hashable, list[Instance]](list)
        for example in sharding.examples_of(examples):
            by_world[example.world].append(example)
        chosen = [example for own in by_world.values() for example in own[:GOALS_AUDITED]]
        sampled = {size_name(own[0]) for own in by_world.values() if len(own) > GOALS_AUDITED}
        return tuple(sorted(chosen, key=lambda one: repr(one.setting))), tuple(sorted(sampled))

    def generated(self) -> tuple[Shard, ...]:
        """The first shard of each world whose generator may draw goals."""
        first: dict[Hashable, Shard] = {}
        for shard in self.shards.values():
            if shard.ranges and self.solver.problem.definition:
                first.setdefault(shard.example.world, shard)
        return tuple(first.values())

    def digest(self, examples: Collection[Instance], sampled_sizes: Collection[str]) -> str:
        """A hash of the code, the parameters and the goals that decide the audit's result."""
        heuristic = self.heuristic
        problem = self.solver.problem
        params = self.solver.params
        audit = recorder_of(folder_of(problem.name)).audit
        modules = (*heuristic.modules, *problem.modules)
        code = code_digest(*modules, audit.__module__, audit_other_goals.__module__)
        plugins = heuristic.plugin_digest, problem.plugin_digest
        recipes = [shard.ranges[0][0].recipe for shard in self.generated()]
        return digest(
            (heuristic.name, heuristic.own(params), problem.name, plugins, code),
            ([example.setting for example in examples], sampled_sizes, recipes),
            (heuristic.is_consistent(params), FORMAT_VERSION),
        )
