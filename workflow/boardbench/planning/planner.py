"""Validates a whole config and works out its plan. Nothing is run or written."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, replace
from functools import cache
from typing import Any

import msgspec

from boardbench.config.fields import parse_text
from boardbench.config.model import Config, ExperimentConfig
from boardbench.config.source import ConfigError, Source, at
from boardbench.contract import Listing, SetContents, folder_of, recorder_of, set_reader_of
from boardbench.planning import sharding
from boardbench.planning.audits import HeuristicUse, is_audited
from boardbench.planning.grid import LabelledSolver, expand
from boardbench.planning.plan import (
    AuditJob,
    ExperimentJob,
    Plan,
    RunJob,
    SetShard,
    Shard,
    SolverSpec,
)
from boardbench.planning.plugins import Plugins
from boardbench.planning.timing import timing_job
from boardbench.planning.views import Scope, check_labels, views_of
from boardbench.provenance import matplotlibrc, pipeline_digest
from boardbench.store.descriptions import Experiment, ProblemInfo, describe_solver
from boardbench.store.format import FORMAT_VERSION
from boardbench.store.limits import JobLimits
from boardsearch.base.errors import InputError, unknown
from boardsearch.cache.hashing import checksum, digest
from boardsearch.cache.tables import LookupTable
from boardsearch.core.components import Instance, size_name
from boardsearch.core.problem import find_problem, plugin_problems, problem_names
from boardsearch.core.registry import PlannedName
from boardsearch.core.solver import Solver
from boardsearch.runtime.run import Limits


def make_plan(source: Source, experiments: Collection[str] | None = None) -> Plan:
    """The plan of a config, or an InputError that names the first fault and its place.

    The plan has the named experiments, or by default those that the config's `only` selects.
    """
    with source.explaining():
        config = Config.parse(source.values)
        planner = _Planner(config)
        try:
            return planner.plan(source.values, experiments or config.chosen())
        except ConfigError as error:  # what was left out may be the cause
            message = "\n".join([str(error), *planner.plugins.alerts])
            raise ConfigError(error.place, message) from None


class _Planner:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.plugins = Plugins(config.plugins, config.load_time)
        self.sets: dict[str, tuple[str, SetContents]] = {}  # each with the name of its problem
        self.set_shards: dict[str, list[SetShard]] = {}
        self.shards: dict[str, Shard] = {}
        self.tables: dict[str, LookupTable] = {}
        self.jobs: dict[str, RunJob] = {}
        # An audit's id depends on all the settings that it covers. Until those are known, the
        # `audit` field of each of these jobs is a key of `self.audited`.
        self.experiment_jobs: list[ExperimentJob] = []
        self.audited: dict[str, HeuristicUse] = {}
        self.notes: list[str] = []
        self.axes: dict[str, str] = {}
        self.cut = cache(self._cut)
        self.examples = cache(self._examples)

    def plan(self, written: dict[str, Any], names: Collection[str]) -> Plan:
        config = self.config
        chosen = {name: given for name, given in config.experiments.items() if name in names}
        wanted_sets = _set_names(chosen)
        used_sets = _set_names(config.experiments)
        for name, given in config.instance_sets.items():
            # The file of a set that `only` leaves out need not be on this machine.
            if name in wanted_sets or name not in used_sets:
                with at("instance_sets", name):
                    self._read_set(name, given)
        labelled_solvers = {
            name: self._labelled_solvers(name, given) for name, given in chosen.items()
        }
        self._refuse_if_huge(labelled_solvers)
        experiments = [self._experiment(name, labelled_solvers[name]) for name in chosen]
        self.notes += [
            f"Instance set {name} is used by no experiment, so it is not run."
            for name in self.sets
            if name not in used_sets
        ]
        labels = [label for experiment in experiments for label in experiment.labels]
        label_notes = check_labels(config.figures.labels, labels)
        if not config.only:
            self.notes += label_notes
            solvers = (one.solver for own in labelled_solvers.values() for one in own)
            self.plugins.note_unused(part for solver in solvers for part in solver.parts)
        audits = {name: self._audit(use) for name, use in self.audited.items()}
        experiment_jobs = [
            replace(entry, audit=audits[entry.audit].id) if entry.audit else entry
            for entry in self.experiment_jobs
        ]
        timings = [
            timing_job(config, one, labelled_solvers[one.name], experiment_jobs, self.jobs)
            for one in experiments
        ]
        set_shards = [set_shard for name in self.set_shards for set_shard in self.set_shards[name]]
        return Plan(
            id=self._plan_id(written, experiments, audits.values(), set_shards),
            results=config.results,
            config=written,
            shards=self.shards,
            tables=self.tables,
            jobs=self.jobs,
            audits={audit.id: audit for audit in audits.values()},
            timings={job.id: job for job in timings if job},
            set_shards=set_shards,
            experiment_jobs=experiment_jobs,
            experiments=experiments,
            notes=self.notes,
            alerts=self.plugins.alerts,
            plugins=self.plugins.files,
            axes=self.axes,
        )

    def _plan_id(
        self,
        written: dict[str, Any],
        experiments: Sequence[Experiment],
        audits: Collection[AuditJob],
        set_shards: Sequence[SetShard],
    ) -> str:
        """A hash of the plan's contents, of boardbench's code and of Matplotlib's settings."""
        infos = [
            [astuple(info) for info in set_shard.infos if info.origin] for set_shard in set_shards
        ]
        contents = (
            # The repr keeps the order of the keys, which is the order of the report.
            repr(written),
            # A solver's description comes from its docstring, which is in no job's id.
            msgspec.to_builtins(experiments),
            list(self.jobs),
            [audit.id for audit in audits],
            infos,
            self.notes,
            self.plugins.alerts,
            [(file.file, file.status) for file in self.plugins.files],
        )
        return digest(contents, pipeline_digest(), checksum(matplotlibrc()))

    def _read_set(self, name: str, given: Any) -> None:
        if not isinstance(given, dict) or "problem" not in given:
            raise InputError(f"a set needs the key 'problem': {', '.join(problem_names())}")
        with at("problem"):
            problem = find_problem(parse_text(given["problem"]))
        keys = {key: value for key, value in given.items() if key != "problem"}
        contents = set_reader_of(folder_of(problem.name)).read(problem, keys, self.config.seed)
        self.sets[name] = problem.name, contents
        for axis, kind in _axis_types(contents).items():
            if self.axes.setdefault(axis, kind) != kind:
                raise InputError(
                    f"two generators have a parameter {axis}, with defaults of different types; "
                    "rename one, or write both defaults alike, such as 2.0 and 0.5"
                )
        self.notes += [f"Instance set {name}: {note}." for note in contents.notes]

    def _labelled_solvers(self, name: str, given: ExperimentConfig) -> list[LabelledSolver]:
        with at("experiments", name):
            for index, set_name in enumerate(given.instances):
                if set_name not in self.sets:
                    with at("instances", index):
                        raise unknown("instance set", set_name, self.config.instance_sets)
            problems = {}
            for set_name in given.instances:
                example = self.examples(set_name)[0]
                problem = find_problem(example.problem).fitted_to(example)
                problems[problem.name, problem.default_heuristic] = problem
            expanded = expand(
                given.solvers, list(problems.values()), self.config.max_jobs, self.plugins
            )
        return [labelled for labelled in expanded if not self._is_excused(labelled, name)]

    def _is_excused(self, labelled: LabelledSolver, experiment: str) -> bool:
        """Whether a solver cannot be planned, through a file that must not stop the study."""
        solver = labelled.solver
        if not solver.has_plugin:
            return False
        sets = self.config.experiments[experiment].instances
        examples = [one for name in sets for one in self.examples(name)]
        try:
            reasons = [
                labelled.unsupported(one) for one in examples if one.problem == solver.problem.name
            ]
        except InputError as error:
            return self.plugins.excuse(solver.parts, str(error))
        reason = f"it fits no instance of {experiment}: {reasons[0]}"
        return all(reasons) and self.plugins.excuse(solver.parts, reason)

    def _examples(self, set_name: str) -> Sequence[Instance]:
        """An instance of each setting of a set."""
        parts = self.sets[set_name][1].parts
        if isinstance(parts, Listing):
            return sharding.examples_of(parts.instances)
        return sharding.examples_of(series.example for series in parts)

    def _refuse_if_huge(self, labelled_solvers: dict[str, list[LabelledSolver]]) -> None:
        """Refuse too many rows or jobs. They are counted without being built, so this is quick."""
        rows = 0
        # One job for each shard. The key makes a job that experiments share count only once.
        jobs = dict[object, int]()
        for name in labelled_solvers:
            given = self.config.experiments[name]
            limits = self.config.limits_of(given)
            for set_name in dict.fromkeys(given.instances):
                problem, contents = self.sets[set_name]
                labels = [
                    labelled.solver.label
                    for labelled in labelled_solvers[name]
                    if labelled.solver.problem.name == problem
                ]
                shards = 0
                for group in sharding.groups_by_world(contents):
                    count = sharding.instance_count(group)
                    length = sharding.shard_length(count, limits.time, self.config.shard_size)
                    shards += (count + length - 1) // length
                    rows += count * len(labels) * given.repetitions
                for repetitions in _repetition_blocks(given.repetitions):
                    jobs |= {(set_name, limits, label, repetitions): shards for label in labels}
        _refuse_too_many("rows", rows, self.config.max_rows)
        _refuse_too_many("jobs", sum(jobs.values()), self.config.max_jobs)

    def _cut(
        self, name: str, time_limit: float | None, apart: sharding.Apart
    ) -> list[tuple[SetShard, Shard]]:
        contents = self.sets[name][1]
        pieces = []
        length = self.config.shard_size
        for set_shard, shard in sharding.cut(name, contents, time_limit, length, apart):
            is_plugin_problem = shard.example.problem in plugin_problems()
            if is_plugin_problem or any(series.uses_plugins for series, *_ in shard.ranges):
                shard = replace(shard, plugins=self.plugins.needed_by_generators())
            pieces.append((set_shard, shard))
        self.set_shards.setdefault(name, [set_shard for set_shard, _ in pieces])
        self.shards |= {shard.id: shard for _, shard in pieces}
        return pieces

    def _experiment(self, name: str, labelled_solvers: Sequence[LabelledSolver]) -> Experiment:
        """Add an experiment's jobs to the plan, and return its description."""
        given = self.config.experiments[name]
        limits = self.config.limits_of(given)
        pieces: list[tuple[SetShard, Shard]] = []
        for set_name in dict.fromkeys(given.instances):
            problem = self.sets[set_name][0]
            own = [one.solver for one in labelled_solvers if one.solver.problem.name == problem]
            apart = sharding.to_keep_apart(self.examples(set_name), own)
            pieces += self.cut(set_name, limits.time, apart)
        # By label and reason: the sizes that a solver skips, as an ordered set.
        left_out = defaultdict[tuple[str, str], dict[str, None]](dict)
        # By problem and label: the (rows, columns) of the boards that a solver runs on.
        shapes = defaultdict[tuple[str, str], set[tuple[int, int]]](set)
        for labelled in labelled_solvers:
            solver = labelled.solver
            reasons = []
            with at("experiments", name, "solvers", labelled.entry):
                for set_shard, shard in pieces:
                    example = shard.example
                    if example.problem != solver.problem.name:
                        continue
                    reason = labelled.unsupported(example)
                    reasons.append(reason)
                    if reason:
                        left_out[labelled.label, reason][size_name(example)] = None
                        continue
                    shape = (example.rows or 0, example.cols or 0)
                    shapes[example.problem, labelled.label].add(shape)
                    audit = self._note_audit(solver, shard, limits)
                    for repetitions in _repetition_blocks(given.repetitions):
                        job = self._job(solver, shard, limits, repetitions)
                        self.experiment_jobs.append(
                            ExperimentJob(name, set_shard, labelled.label, job.id, audit)
                        )
                if all(reasons):
                    raise InputError(
                        f"{labelled.label} fits no instance of this experiment: {reasons[0]}"
                    )
        self._refuse_sets_without_solver(name, labelled_solvers)
        keys = {key for labelled in labelled_solvers for key in labelled.solver.params}
        solvers = []
        for labelled in labelled_solvers:
            own_shapes = shapes[labelled.solver.problem.name, labelled.label]
            info = describe_solver(labelled.label, labelled.solver, own_shapes, keys)
            solvers.append(replace(info, files=self.plugins.files_of(labelled.solver.parts)))
        omissions = tuple(
            (label, ", ".join(sizes), reason) for (label, reason), sizes in left_out.items()
        )
        shards = [shard for _, shard in pieces]
        experiment = Experiment(
            name, tuple(solvers), limits, given.repetitions, omissions, _describe_problems(shards)
        )
        with at("experiments", name):
            views_of(given, self._scopes(experiment, shards))  # only to check the requests
        return experiment

    def _refuse_sets_without_solver(
        self, name: str, labelled_solvers: Sequence[LabelledSolver]
    ) -> None:
        problems_with_solver = {labelled.solver.problem.name for labelled in labelled_solvers}
        for set_name in self.config.experiments[name].instances:
            problem = self.sets[set_name][0]
            if problem not in problems_with_solver:
                place = ("experiments", name, "instances")
                raise ConfigError(
                    place, f"{set_name} is a {problem} set, but no solver here is for {problem}"
                )

    def _scopes(self, experiment: Experiment, shards: Sequence[Shard]) -> list[Scope]:
        scopes = []
        for problem in dict.fromkeys(shard.example.problem for shard in shards):
            own = [shard for shard in shards if shard.example.problem == problem]
            known = {*recorder_of(folder_of(problem)).describe(own[0].example), "depth"}
            for shard in own:
                for series, *_ in shard.ranges:
                    known.update(series.settings)
            sizes = {size_name(shard.example): None for shard in own}
            solvers = [info for info in experiment.solvers if info.problem == problem]
            groupings = [key for key in experiment.recorder(problem).groupings if key in known]
            tasks = {shard.example.task for shard in own}
            scopes.append(Scope(problem, solvers, list(sizes), groupings, tasks, experiment))
        return scopes

    def _spec(self, solver: Solver) -> SolverSpec:
        heuristic = solver.heuristic.name if solver.heuristic else None
        plugins = self.plugins.needed_by(solver.parts) if solver.has_plugin else ()
        leaves = [leaf for part in solver.parts for leaf in part.leaves]
        return SolverSpec(
            solver.problem.name,
            solver.algorithm.name,
            heuristic,
            solver.params,
            plugins,
            solver.code,
            tuple(
                PlannedName(one.file, one.plugin_digest, one.kind, one.name)
                for one in leaves
                if one.file
            ),
        )

    def _tables(self, solver: Solver, examples: Sequence[Instance]) -> tuple[str, ...]:
        """Add the lookup tables that a solver needs to the plan, and return their names."""
        plugins = self.plugins.needed_by(solver.parts) if solver.has_plugin else ()
        tables = {}
        for example in examples:
            for table in solver.tables(example):
                if table.key and plugins:
                    table = replace(table, plugins=plugins, setup_time=self.config.setup_time)
                tables[table.name] = table
        self.tables |= tables
        return tuple(tables)

    def _job(self, solver: Solver, shard: Shard, limits: Limits, repetitions: range) -> RunJob:
        config = self.config
        spec = self._spec(solver)
        example = shard.example
        job_limits = JobLimits(
            limits=replace(limits, time=limits.time and float(limits.time)),
            setup_time=config.setup_time if solver.has_plugin else None,
            max_solutions=config.max_solutions if example.task == "all" else None,
            by_wall_clock=solver.threads > 1,
            reads_limits=solver.algorithm.reads_limits,
            seed=config.seed if solver.random or solver.has_plugin else None,
        )
        hashed = digest(FORMAT_VERSION, spec.algorithm, spec.heuristic, spec.params, spec.code)
        size = size_name(example)
        names = "-".join(component.name for component in solver.components)
        stem = f"{spec.problem}-{size}-{_for_file_name(names)}"
        name = f"{stem}-{digest(hashed, shard.id, job_limits, repetitions)}"
        if name not in self.jobs:
            self.jobs[name] = RunJob(
                id=name,
                title=f"{solver.label} on {spec.problem} {size}",
                solver=spec,
                runs_folder=f"{stem}-{hashed}",
                shard=shard.id,
                size=size,
                count=shard.count,
                repetitions=repetitions,
                all_limits=job_limits,
                seed=config.seed,
                threads=solver.threads,
                tables=self._tables(solver, shard.examples),
                needs_consistency=solver.needs_consistency,
                backward=solver.algorithm.backward,
            )
        return self.jobs[name]

    def _note_audit(self, solver: Solver, shard: Shard, limits: Limits) -> str | None:
        """Note that the solver's heuristic must be audited in the world of this shard.

        Returns its key in `self.audited`, or None if the heuristic is not audited.
        """
        if not is_audited(solver):
            return None
        use = HeuristicUse(solver)
        name = f"{solver.problem.name} {use.title}"
        use = self.audited.setdefault(name, use)
        use.shards[shard.id] = shard
        use.run_limits.add(limits)
        return name

    def _audit(self, use: HeuristicUse) -> AuditJob:
        examples, sampled_sizes = use.goals()
        setup_time = self.config.setup_time if use.has_plugin else None
        hashed = digest(use.digest(examples, sampled_sizes), use.limits, setup_time)
        return AuditJob(
            id=f"{_for_file_name(use.heuristic.name)}-{hashed}",
            title=use.title,
            solver=self._spec(use.solver),
            examples=examples,
            sampled_sizes=sampled_sizes,
            generated=use.generated(),
            tables=self._tables(use.solver, examples),
            limits=use.limits,
            setup_time=setup_time,
        )


def _set_names(experiments: Mapping[str, ExperimentConfig]) -> set[str]:
    """The names of the instance sets that these experiments use."""
    return {name for given in experiments.values() for name in given.instances}


def _refuse_too_many(what: str, count: int, most: int) -> None:
    if count > most:
        raise ConfigError(
            (),
            f"this config asks for {count:,} {what}, more than the limit of {most:,}; "
            f"if that is meant, raise the limit with `max_{what}: {count}`",
        )


def _axis_types(contents: SetContents) -> dict[str, str]:
    if isinstance(contents.parts, Listing):
        return {}
    return {axis: kind for series in contents.parts for axis, kind in series.axis_types.items()}


def _describe_problems(shards: Sequence[Shard]) -> dict[str, ProblemInfo]:
    found = {}
    for name in dict.fromkeys(shard.example.problem for shard in shards):
        own = [shard for shard in shards if shard.example.problem == name]
        problem = find_problem(name)
        axes: dict[str, str] = {}
        for shard in own:
            for series, *_ in shard.ranges:
                axes.update(series.axis_types)
        cost_kinds = {getattr(shard.example, "cost", None) for shard in own}
        found[name] = ProblemInfo(
            description=problem.description,
            has_shortest=problem.has_shortest,
            weighted=any(shard.example.weighted for shard in own),
            axes=tuple(axes),
            mixed_costs=len(cost_kinds) > 1,
            from_plugin=bool(problem.plugin_digest),
        )
    return found


def _repetition_blocks(repetitions: int) -> list[range]:
    """Split repetitions into jobs. Repetition 1 is alone, so its job is the same for any total."""
    return [block for block in (range(1, 2), range(2, repetitions + 1)) if block]


def _for_file_name(name: str) -> str:
    """Make a name safe to use in a file name."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:60] or "plugin"
