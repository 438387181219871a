"""Validates a whole config and works out its plan. Nothing is run or written."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import astuple, replace
from functools import cache
from typing import Any

import msgspec

from boardbench.config.fields import parse_text
from boardbench.config.model import Config, ExperimentConfig
from boardbench.config.source import ConfigError, Source, at
from boardbench.contract import Listing, SetContents, folder_of, recorder_of, set_reader_of
from boardbench.planning import sharding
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
from boardbench.planning.views import Scope, check_labels, views_of
from boardbench.provenance import matplotlibrc, pipeline_digest
from boardbench.store.descriptions import Experiment, ProblemInfo, describe_solver
from boardbench.store.format import FORMAT_VERSION
from boardbench.store.limits import JobLimits
from boardsearch import load_plugin
from boardsearch.base.errors import InputError, unknown
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.hashing import checksum, digest
from boardsearch.cache.tables import LookupTable
from boardsearch.core.components import Instance, size_name
from boardsearch.core.parameters import changed_params
from boardsearch.core.problem import find_problem, plugin_problems, problem_names
from boardsearch.core.solver import Solver
from boardsearch.plugins.loading import plugin_files
from boardsearch.runtime.run import Limits
from boardsearch.search.audit import audit_other_goals


def make_plan(source: Source, experiments: Collection[str] | None = None) -> Plan:
    """The plan of a config, or an InputError that names the first fault and its place.

    It has these experiments, or by default those that the config's `only` leaves.
    """
    with source.explaining():
        config = Config.parse(source.values)
        return _Planner(config).plan(source.values, experiments or config.chosen())


class _Planner:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.plugins = tuple[str, ...]()
        self.sets: dict[str, tuple[str, SetContents]] = {}
        self.set_shards: dict[str, list[SetShard]] = {}
        self.shards: dict[str, Shard] = {}
        self.tables: dict[str, LookupTable] = {}
        self.jobs: dict[str, RunJob] = {}
        # Until all of a claim's settings are known, `audit` holds the claim's name.
        self.experiment_jobs: list[ExperimentJob] = []
        self.claims: dict[str, tuple[Solver, dict[Any, Instance]]] = {}
        self.notes: list[str] = []
        self.axes: dict[str, str] = {}
        self.cut = cache(self._cut)

    def plan(self, written: dict[str, Any], names: Collection[str]) -> Plan:
        config = self.config
        for index, pattern in enumerate(config.plugins):
            with at("plugins", index):
                for file in plugin_files(pattern):
                    load_plugin(file)
                    self.plugins += (str(file),)
        chosen = {name: given for name, given in config.experiments.items() if name in names}
        wanted, used = (
            {name for given in experiments.values() for name in given.instances}
            for experiments in (chosen, config.experiments)
        )
        for name, given in config.instance_sets.items():
            # The file of a set that `only` leaves out need not be on this machine.
            if name in wanted or name not in used:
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
            if name not in used
        ]
        labels = [label for experiment in experiments for label in experiment.labels]
        strays = check_labels(config.figures.labels, labels)
        self.notes += [] if config.only else strays
        audits = {claim: self._audit(*self.claims[claim]) for claim in self.claims}
        experiment_jobs = [
            replace(job_entry, audit=job_entry.audit and audits[job_entry.audit].id)
            for job_entry in self.experiment_jobs
        ]
        set_shards = [set_shard for name in self.set_shards for set_shard in self.set_shards[name]]
        infos = [
            [astuple(info) for info in set_shard.infos if info.origin] for set_shard in set_shards
        ]
        # The repr keeps the order of the keys, which is the order of the report.
        contents = (
            repr(written),
            msgspec.to_builtins(
                experiments
            ),  # a docstring describes a solver, but is in no job's id
            list(self.jobs),
            [a.id for a in audits.values()],
            infos,
            self.notes,
            self.plugins,
        )
        return Plan(
            id=digest(contents, pipeline_digest(), checksum(matplotlibrc())),
            results=config.results,
            config=written,
            shards=self.shards,
            tables=self.tables,
            jobs=self.jobs,
            audits={audit.id: audit for audit in audits.values()},
            set_shards=set_shards,
            experiment_jobs=experiment_jobs,
            experiments=experiments,
            notes=self.notes,
            axes=self.axes,
        )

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
            problems = list(dict.fromkeys(self.sets[set_name][0] for set_name in given.instances))
            return expand(given.solvers, list(map(find_problem, problems)), self.config.max_jobs)

    def _refuse_if_huge(self, labelled_solvers: dict[str, list[LabelledSolver]]) -> None:
        """Refuse too many rows or jobs. They are counted without being built, so this is quick."""
        rows = 0
        jobs = dict[object, int]()
        for name in labelled_solvers:
            given = self.config.experiments[name]
            limits = self.config.limits_of(given)
            for set_name in dict.fromkeys(given.instances):
                problem, contents = self.sets[set_name]
                labels = [
                    e.solver.label
                    for e in labelled_solvers[name]
                    if e.solver.problem.name == problem
                ]
                counts = [sharding.batch_size(batch) for batch in sharding.batches(contents)]
                lengths = [
                    sharding.shard_length(n, limits.time, self.config.shard_size) for n in counts
                ]
                shards = sum(
                    -(-count // length) for count, length in zip(counts, lengths, strict=True)
                )
                rows += sum(counts) * len(labels) * given.repetitions
                for repetitions in _repetition_blocks(given.repetitions):
                    jobs |= {(set_name, limits, label, repetitions): shards for label in labels}
        for count, what in ((rows, "rows"), (sum(jobs.values()), "jobs")):
            if count > (most := getattr(self.config, f"max_{what}")):
                raise ConfigError(
                    (),
                    f"this config asks for {count:,} {what}, more than the limit of {most:,}; "
                    f"if that is meant, raise the limit with `max_{what}: {count}`",
                )

    def _cut(self, name: str, time_limit: float | None) -> list[tuple[SetShard, Shard]]:
        contents = self.sets[name][1]
        pieces = []
        for set_shard, shard in sharding.cut(name, contents, time_limit, self.config.shard_size):
            own_problem = shard.example.problem in plugin_problems()
            if own_problem or any(series.uses_plugins for series, *_ in shard.ranges):
                shard = replace(shard, plugins=self.plugins)
            pieces.append((set_shard, shard))
        self.set_shards.setdefault(name, [set_shard for set_shard, _ in pieces])
        self.shards |= {shard.id: shard for _, shard in pieces}
        return pieces

    def _experiment(self, name: str, labelled_solvers: Sequence[LabelledSolver]) -> Experiment:
        given = self.config.experiments[name]
        limits = self.config.limits_of(given)
        left_out = defaultdict[tuple[str, str], dict[str, None]](dict)
        pieces = [
            piece for s in dict.fromkeys(given.instances) for piece in self.cut(s, limits.time)
        ]
        shapes = defaultdict[tuple[str, str], set[tuple[int, int]]](set)
        for labelled in labelled_solvers:
            solver = labelled.solver
            reasons = []
            with at("experiments", name, "solvers", labelled.entry):
                for set_shard, shard in pieces:
                    example = shard.example
                    if example.problem != solver.problem.name:
                        continue
                    reasons.append(reason := solver.unsupported(example))
                    if reason:
                        left_out[labelled.label, reason][size_name(example)] = None
                        continue
                    shapes[example.problem, labelled.label].add(
                        (example.rows or 0, example.cols or 0)
                    )
                    claim = self._claim(solver, example)
                    for repetitions in _repetition_blocks(given.repetitions):
                        job = self._job(solver, shard, limits, repetitions)
                        self.experiment_jobs.append(
                            ExperimentJob(name, set_shard, labelled.label, job.id, claim)
                        )
                if all(reasons):
                    raise InputError(
                        f"{labelled.label} fits no instance of this experiment: {reasons[0]}"
                    )
        for set_name in given.instances:
            if all(
                labelled.solver.problem.name != self.sets[set_name][0]
                for labelled in labelled_solvers
            ):
                problem = self.sets[set_name][0]
                place = ("experiments", name, "instances")
                raise ConfigError(
                    place, f"{set_name} is a {problem} set, but no solver here is for {problem}"
                )
        keys = {key for labelled in labelled_solvers for key in labelled.solver.params}
        solvers = tuple(
            describe_solver(e.label, e.solver, shapes[e.solver.problem.name, e.label], keys)
            for e in labelled_solvers
        )
        omissions = tuple(
            (label, ", ".join(sizes), reason) for (label, reason), sizes in left_out.items()
        )
        shards = [shard for _, shard in pieces]
        experiment = Experiment(
            name, solvers, limits, given.repetitions, omissions, _problems(shards)
        )
        with at("experiments", name):
            views_of(given, self._scopes(experiment, shards))
        return experiment

    def _scopes(self, experiment: Experiment, shards: Sequence[Shard]) -> list[Scope]:
        scopes = []
        for problem in dict.fromkeys(shard.example.problem for shard in shards):
            own = [shard for shard in shards if shard.example.problem == problem]
            known = {*recorder_of(folder_of(problem)).describe(own[0].example), "depth"}
            known.update(key for shard in own for part in shard.ranges for key in part[0].settings)
            sizes = {size_name(shard.example): None for shard in own}
            solvers = [info for info in experiment.solvers if info.problem == problem]
            groupings = [key for key in experiment.recorder(problem).groupings if key in known]
            tasks = {shard.example.task for shard in own}
            scopes.append(Scope(problem, solvers, list(sizes), groupings, tasks, experiment))
        return scopes

    def _spec(self, solver: Solver) -> SolverSpec:
        heuristic = solver.heuristic.name if solver.heuristic else None
        plugins = self.plugins if solver.has_plugin else ()
        return SolverSpec(
            solver.problem.name,
            solver.algorithm.name,
            heuristic,
            solver.params,
            plugins,
            solver.code,
        )

    def _tables(self, solver: Solver, example: Instance) -> list[str]:
        tables = {table.name: table for table in solver.tables(example)}
        self.tables |= tables
        return list(tables)

    def _job(self, solver: Solver, shard: Shard, limits: Limits, repetitions: range) -> RunJob:
        config = self.config
        spec = self._spec(solver)
        example = shard.example
        job_limits = JobLimits(
            replace(limits, time=limits.time and float(limits.time)),
            config.setup_time if solver.has_plugin else None,
            config.max_solutions if example.task == "all" else None,
            solver.threads > 1,
            solver.algorithm.reads_limits,
            config.seed if solver.random or solver.has_plugin else None,
        )
        hashed = digest(FORMAT_VERSION, spec.algorithm, spec.heuristic, spec.params, spec.code)
        size = size_name(example)
        names = "-".join(component.name for component in solver.components)
        stem = f"{spec.problem}-{size}-{_plain(names)}"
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
                tables=tuple(self._tables(solver, example)),
                needs_consistency=solver.needs_consistency,
                backward=solver.algorithm.backward,
            )
        return self.jobs[name]

    def _claim(self, solver: Solver, example: Instance) -> str | None:
        """Note that a heuristic claims admissibility on this setting; returns the claim's name."""
        heuristic = solver.heuristic
        if not (
            heuristic and heuristic.admissible and recorder_of(folder_of(example.problem)).audit
        ):
            return None
        name = f"{example.problem} {heuristic.name}{changed_params([heuristic], solver.params)}"
        self.claims.setdefault(name, (solver, {}))[1].setdefault(example.setting, example)
        return name

    def _audit(self, solver: Solver, examples: dict[Any, Instance]) -> AuditJob:
        heuristic = solver.heuristic
        settings = sorted(examples, key=repr)
        assert heuristic is not None
        audit = recorder_of(folder_of(solver.problem.name)).audit
        modules = (*heuristic.modules, *solver.problem.modules)
        code = code_digest(*modules, audit.__module__, audit_other_goals.__module__)
        plugins = heuristic.plugin_digest, solver.problem.plugin_digest
        setup_time = self.config.setup_time if any(plugins) else None
        hashed = digest(
            (heuristic.name, heuristic.own(solver.params), solver.problem.name, plugins, code),
            (settings, setup_time, heuristic.is_consistent(solver.params), FORMAT_VERSION),
        )
        return AuditJob(
            id=f"{_plain(heuristic.name)}-{hashed}",
            title=heuristic.name + changed_params([heuristic], solver.params),
            solver=self._spec(solver),
            examples=tuple(examples[setting] for setting in settings),
            tables=tuple(
                name for example in examples.values() for name in self._tables(solver, example)
            ),
            setup_time=setup_time,
        )


def _axis_types(contents: SetContents) -> dict[str, str]:
    series = () if isinstance(contents.parts, Listing) else contents.parts
    return {axis: kind for one in series for axis, kind in one.axis_types.items()}


def _problems(shards: Sequence[Shard]) -> dict[str, ProblemInfo]:
    found = {}
    for name in dict.fromkeys(shard.example.problem for shard in shards):
        own = [one for one in shards if one.example.problem == name]
        problem = find_problem(name)
        axes = {
            axis: None for one in own for series, *_ in one.ranges for axis in series.axis_types
        }
        weighted = any(shard.example.weighted for shard in own)
        mixed = len({getattr(shard.example, "cost", None) for shard in own}) > 1
        found[name] = ProblemInfo(
            problem.description,
            problem.has_shortest,
            weighted,
            tuple(axes),
            mixed,
            from_plugin=bool(problem.plugin_digest),
        )
    return found


def _repetition_blocks(repetitions: int) -> list[range]:
    """Split repetitions into jobs. The first is alone, so its job is the same for any total."""
    return [block for block in (range(1, 2), range(2, repetitions + 1)) if block]


def _plain(name: str) -> str:
    """Make a name safe to use in a file name."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:60] or "plugin"
