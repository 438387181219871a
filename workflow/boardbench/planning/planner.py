"""Checks a config through and through, and works out its plan. Nothing is run or written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path
from typing import Any

from boardbench.config.fields import parse_text
from boardbench.config.figure_settings import FigureSettings
from boardbench.config.model import Config, ExperimentConfig
from boardbench.config.source import ConfigError, Source, at
from boardbench.contract import SetContents, module_of, recorder_of
from boardbench.metrics import METRICS
from boardbench.planning import sharding
from boardbench.planning.grid import Entrant, expand
from boardbench.planning.plan import (
    AuditJob,
    Experiment,
    Member,
    Plan,
    RunJob,
    Shard,
    SolverInfo,
    SolverSpec,
    Use,
)
from boardbench.provenance import pipeline_digest
from boardbench.store.format import FORMAT_VERSION
from boardsearch import load_plugin
from boardsearch.errors import InputError, unknown
from boardsearch.fingerprint import code_digest, digest
from boardsearch.outcome import COUNTER_NAMES
from boardsearch.parts import Instance
from boardsearch.problem import find_problem, problem_names
from boardsearch.run import Limits
from boardsearch.solver import Solver, changed_params, declared_params
from boardsearch.tables import Table


def make_plan(source: Source) -> Plan:
    """The plan of a config, or an InputError that names the first fault and its place."""
    with source.explaining():
        return _Planner(Config.parse(source.values)).plan(source.values)


class _Planner:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.plugins = tuple(str(Path(file).expanduser().absolute()) for file in config.plugins)
        self.sets: dict[str, tuple[str, SetContents]] = {}
        self.members: dict[str, list[Member]] = {}
        self.shards: dict[str, Shard] = {}
        self.tables: dict[str, Table] = {}
        self.jobs: dict[str, RunJob] = {}
        self.uses: list[Use] = []  # `audit` holds a claim's name until all its settings are known
        self.claims: dict[str, tuple[Solver, dict[Any, Instance]]] = {}
        self.notes: list[str] = []
        self.cut = cache(self._cut)

    def plan(self, written: dict[str, Any]) -> Plan:
        config = self.config
        for index, file in enumerate(config.plugins):
            with at("plugins", index):
                load_plugin(file)
        for name, given in config.instance_sets.items():
            with at("instance_sets", name):
                self._read_set(name, given)
        entrants = {name: self._entrants(name, given) for name, given in config.experiments.items()}
        self._refuse_if_huge(entrants)
        experiments = [self._experiment(name, entrants[name]) for name in config.experiments]
        self.notes += [
            f"Instance set {name} is used by no experiment, so it is not run."
            for name in self.sets
            if name not in self.members
        ]
        labels = [label for experiment in experiments for label in experiment.labels]
        self._check_labels(labels)
        audits = {claim: self._audit(*self.claims[claim]) for claim in self.claims}
        uses = [replace(use, audit=use.audit and audits[use.audit].id) for use in self.uses]
        members = [member for name in self.members for member in self.members[name]]
        seeds = {
            f"set {name}": given["seed"]
            for name, given in config.instance_sets.items()
            if "seed" in given
        }
        remarks = [
            [astuple(remark) for remark in member.remarks if remark.origin] for member in members
        ]
        # The repr keeps the order of the keys, which is the order of the report.
        contents = (
            repr(written),
            list(self.jobs),
            [a.id for a in audits.values()],
            remarks,
            self.plugins,
        )
        return Plan(
            id=digest(contents, pipeline_digest()),
            title=config.title,
            results=str(Path(config.results).expanduser()),
            config=written,
            seeds={"config": config.seed, **seeds},
            figures=FigureSettings(**dict(config.figures)),
            shards=self.shards,
            tables=self.tables,
            jobs=self.jobs,
            audits={audit.id: audit for audit in audits.values()},
            members=members,
            uses=uses,
            experiments=experiments,
            notes=self.notes,
        )

    def _read_set(self, name: str, given: Any) -> None:
        if not isinstance(given, dict) or "problem" not in given:
            raise InputError(f"a set needs the key 'problem': {', '.join(problem_names())}")
        with at("problem"):
            problem = find_problem(parse_text(given["problem"])).name
        keys = {key: value for key, value in given.items() if key != "problem"}
        contents = module_of(problem, "sets").SETS.read(keys, self.config.seed)
        self.sets[name] = problem, contents
        self.notes += [f"Instance set {name}: {note}." for note in contents.notes]

    def _entrants(self, name: str, given: ExperimentConfig) -> list[Entrant]:
        with at("experiments", name):
            for index, set_name in enumerate(given.instances):
                if set_name not in self.sets:
                    with at("instances", index):
                        raise unknown("instance set", set_name, self.sets)
            problems = list(dict.fromkeys(self.sets[set_name][0] for set_name in given.instances))
            groupings = [
                "size",
                "set",
                *(key for p in problems for key in recorder_of(p).groupings),
            ]
            for key in given.group_by:
                if key not in groupings:
                    with at("group_by"):
                        raise unknown(f"{' or '.join(problems)} grouping", key, groupings)
            return expand(given.solvers, list(map(find_problem, problems)), self.config.max_jobs)

    def _limits(self, given: ExperimentConfig) -> Limits:
        return Limits(**dict(self.config.limits) | given.limits.model_dump(exclude_unset=True))

    def _refuse_if_huge(self, entrants: dict[str, list[Entrant]]) -> None:
        """Count by arithmetic alone, so that a slip of a few zeros is refused at once."""
        rows, jobs = 0, dict[object, int]()
        for name, given in self.config.experiments.items():
            limits = self._limits(given)
            for set_name in dict.fromkeys(given.instances):
                problem, contents = self.sets[set_name]
                labels = [
                    e.solver.label for e in entrants[name] if e.solver.problem.name == problem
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

    def _cut(self, name: str, time_limit: float | None) -> list[tuple[Member, Shard]]:
        pieces = list(sharding.cut(name, self.sets[name][1], time_limit, self.config.shard_size))
        self.members.setdefault(name, [member for member, _ in pieces])
        self.shards |= {shard.id: shard for _, shard in pieces}
        return pieces

    def _experiment(self, name: str, entrants: Sequence[Entrant]) -> Experiment:
        given = self.config.experiments[name]
        limits, left_out = self._limits(given), defaultdict[tuple[str, str], dict[str, None]](dict)
        pieces = [
            piece for s in dict.fromkeys(given.instances) for piece in self.cut(s, limits.time)
        ]
        for entrant in entrants:
            solver, reasons = entrant.solver, []
            with at("experiments", name, "solvers", entrant.entry):
                for member, shard in pieces:
                    example = shard.example
                    if example.problem != solver.problem.name:
                        continue
                    reasons.append(reason := solver.unsupported(example))
                    if reason:
                        left_out[entrant.label, reason][f"{example.rows}x{example.cols}"] = None
                        continue
                    claim = self._claim(solver, example)
                    for repetitions in _repetition_blocks(given.repetitions):
                        job = self._job(solver, shard, limits, repetitions)
                        self.uses.append(Use(name, member, entrant.label, job.id, claim))
                if all(reasons):
                    raise InputError(
                        f"{entrant.label} fits no instance of this experiment: {reasons[0]}"
                    )
        for set_name in given.instances:
            if all(entrant.solver.problem.name != self.sets[set_name][0] for entrant in entrants):
                problem = self.sets[set_name][0]
                place = ("experiments", name, "instances")
                raise ConfigError(
                    place, f"{set_name} is a {problem} set, but no solver here is for {problem}"
                )
        with at("experiments", name, "rank_by"):
            _check_reported(given.rank_by, entrants)
        with at("experiments", name, "baseline"):
            baseline = _baseline(given.baseline, entrants)
        omissions = tuple(
            f"{label} is left out on {', '.join(sizes)}: {reason}."
            for (label, reason), sizes in left_out.items()
        )
        group_by = tuple(dict.fromkeys(given.group_by))
        return Experiment(
            name=name,
            description=given.description,
            solvers=tuple(_info(entrant) for entrant in entrants),
            rank_by=given.rank_by,
            baseline=baseline,
            group_by=group_by,
            limits=limits,
            repetitions=given.repetitions,
            left_out=omissions,
        )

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
        for name in tables.keys() - self.tables.keys():
            tables[name].check_fits()
        self.tables |= tables
        return list(tables)

    def _job(self, solver: Solver, shard: Shard, limits: Limits, repetitions: range) -> RunJob:
        config, spec, example = self.config, self._spec(solver), shard.example
        max_solutions = config.max_solutions if example.task == "all" else 0
        setup_time = float(config.setup_time) if solver.has_plugin else None
        hashed = digest(
            (FORMAT_VERSION, shard.id, spec.algorithm, spec.heuristic, spec.params, spec.code),
            (limits.time and float(limits.time), limits.memory, limits.nodes, repetitions),
            config.seed if solver.random else None,
            (max_solutions, setup_time),
        )
        size = f"{example.rows}x{example.cols}"
        name = (
            f"{spec.problem}-{size}-{_plain('-'.join(part.name for part in solver.parts))}-{hashed}"
        )
        if name not in self.jobs:
            self.jobs[name] = RunJob(
                id=name,
                title=f"{solver.label} on {spec.problem} {size}",
                solver=spec,
                shard=shard.id,
                count=shard.count,
                repetitions=repetitions,
                limits=limits,
                seed=config.seed,
                threads=solver.threads,
                tables=tuple(self._tables(solver, example)),
                setup_time=setup_time,
                max_solutions=max_solutions,
            )
        return self.jobs[name]

    def _claim(self, solver: Solver, example: Instance) -> str | None:
        """Note that a heuristic claims admissibility on this setting; returns the claim's name."""
        heuristic = solver.heuristic
        if not (heuristic and heuristic.admissible and recorder_of(example.problem).audit):
            return None
        name = heuristic.name + changed_params([heuristic], solver.params)
        self.claims.setdefault(name, (solver, {}))[1].setdefault(example.setting, example)
        return name

    def _audit(self, solver: Solver, examples: dict[Any, Instance]) -> AuditJob:
        heuristic, settings = solver.heuristic, sorted(examples)
        assert heuristic is not None
        code = code_digest(*heuristic.modules, f"boardsearch.{solver.problem.name}.audit")
        setup_time = float(self.config.setup_time) if heuristic.plugin_digest else None
        hashed = digest(
            (heuristic.name, heuristic.own(solver.params), heuristic.plugin_digest, code),
            (settings, setup_time),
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

    def _check_labels(self, labels: list[str]) -> None:
        renamed = self.config.figures.labels
        for label in renamed.keys() - set(labels):
            self.notes.append(f"figures.labels: {unknown('solver', label, labels)}")
        shown = {renamed.get(label, label) for label in labels}
        if len(shown) < len(set(labels)):
            raise ConfigError(("figures", "labels"), "two solvers would be shown under one label")


def _repetition_blocks(repetitions: int) -> list[range]:
    """The first repetition is a job of its own, so it is shared however many follow."""
    return [block for block in (range(1, 2), range(2, repetitions + 1)) if block]


def _info(entrant: Entrant) -> SolverInfo:
    solver = entrant.solver
    own_limits = {
        parameter.as_limit: solver.params[name]
        for name, parameter in declared_params(solver.parts).items()
        if parameter.as_limit
    }
    return SolverInfo(
        solver.problem.name,
        entrant.label,
        solver.algorithm.name,
        solver.params,
        solver.random,
        own_limits,
    )


def _check_reported(metric: str | None, entrants: Sequence[Entrant]) -> None:
    """A plug-in algorithm may report any counter."""
    for entrant in entrants:
        algorithm, problem = entrant.solver.algorithm, entrant.solver.problem
        if metric == "path_length" and not problem.has_shortest:
            raise InputError(f"all solutions of a {problem.name} instance are equally long")
        if metric in COUNTER_NAMES and not algorithm.plugin_digest:
            counted = [
                name for slot, name in enumerate(COUNTER_NAMES) if slot in algorithm.counters
            ]
            if metric not in counted:
                choices = [name for name in METRICS if name in counted]
                raise InputError(
                    f"{entrant.label} does not count {metric}; it has {', '.join(choices)}, "
                    "time, memory and success"
                )


def _baseline(wanted: str | None, entrants: Sequence[Entrant]) -> str:
    labels = [entrant.label for entrant in entrants]
    if wanted is None or wanted in labels:
        return wanted or labels[0]
    matches = {e.label for e in entrants if wanted in (e.solver.label, e.solver.algorithm.name)}
    if len(matches) > 1:
        raise InputError(f"{wanted!r} could be any of {', '.join(sorted(matches))}")
    if not matches:
        raise unknown("solver", wanted, labels)
    return matches.pop()


def _plain(name: str) -> str:
    """A name as part of a file's."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:60] or "plugin"
