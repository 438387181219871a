"""The description of an experiment that is stored with its runs.

It lets a report be drawn without the plug-ins, the instance files or the code that made the runs.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from boardbench.contract import Recorder, folder_of, recorder_of
from boardbench.metrics import METRICS, PATH_COST, PATH_LENGTH
from boardbench.store.audits import AuditResult, AuditScope
from boardbench.store.plugin_files import PluginFile
from boardsearch.core.components import TUNED
from boardsearch.core.counters import NAMED, STANDARD
from boardsearch.core.parameters import Declared, declared_params
from boardsearch.core.problem import no_path
from boardsearch.core.result import EXPANDED, GENERATED, ITERATIONS
from boardsearch.core.solver import Solver
from boardsearch.runtime.run import Limits


@dataclass(frozen=True)
class SolverInfo:
    """What is known of a solver. `label` differs from `full_label` if the config named it."""

    problem: str
    label: str
    full_label: str
    algorithm: str
    heuristic: str | None
    title: str  # `{name}` is a placeholder for the value of that parameter
    params: Mapping[str, Any] = field(default_factory=dict)  # None where it depends on the board
    changed: tuple[str, ...] = ()  # the parameters that are not at their defaults
    descriptions: tuple[str, ...] = ()  # of its algorithm and heuristic
    meanings: Mapping[str, str] = field(default_factory=dict)  # of its parameters
    own_limits: Mapping[str, int] = field(default_factory=dict)  # keyed by unit, e.g. "starts"
    metrics: tuple[str, ...] = tuple(METRICS)  # the metrics that it may report
    random: bool = False
    anytime: bool = False
    method: tuple[str, ...] = ()  # the parameters that change the method and not the answer
    idle: tuple[str, ...] = ()  # the parameters that it accepts, but that do nothing for it
    opaque: bool = False  # whether it is a whole solver, which may report any counter
    files: tuple[str, ...] = ()  # the plug-ins that declare its algorithm, heuristic or priority
    # The rest is known only after the runs.
    audit: AuditResult | None = None  # of its heuristic
    printed: str = ""  # the start of what it printed
    not_compiled: str | None = None  # why it ran as plain Python

    @property
    def own_audit(self) -> AuditResult | None:
        """The audit, unless the solver is a user's and its heuristic is ours."""
        is_only_borrowed = self.files and self.audit and not self.audit.is_of_plugin
        return None if is_only_borrowed else self.audit


def share_a_method(solvers: Iterable[SolverInfo]) -> bool:
    """Whether these solvers spend alike on a node, so that their node counts can be compared."""
    methods = set()
    for info in solvers:
        settings = [(name, info.params[name]) for name in info.method if name in info.changed]
        methods.add((info.algorithm, frozenset(settings)))
    return len(methods) == 1


@dataclass(frozen=True)
class ProblemInfo:
    """What a report needs to know about a problem, for one experiment's instances."""

    description: str
    has_shortest: bool
    weighted: bool = False  # whether some moves have costs other than 1
    axes: tuple[str, ...] = ()  # the columns of users' generators
    mixed_costs: bool = False  # whether its instances have several kinds of move cost
    from_plugin: bool = False


@dataclass(frozen=True)
class Experiment:
    """How an experiment was run."""

    name: str
    solvers: tuple[SolverInfo, ...]
    limits: Limits | None  # None if they were not recorded
    repetitions: int
    omissions: tuple[tuple[str, str, str], ...] = ()  # a label, the sizes that it skips, and why
    problems: Mapping[str, ProblemInfo] = field(default_factory=dict)
    audits: tuple[AuditScope, ...] | None = None  # None if they were not recorded
    counters: Mapping[str, str] = field(default_factory=dict)  # the plug-ins' own: their columns

    def folder(self, problem: str) -> str:
        """The folder of `problems/` that serves one of its problems."""
        return folder_of(problem, self.problems[problem].from_plugin)

    def recorder(self, problem: str) -> Recorder:
        """The problem's recorder, plus the groupings that this experiment's generators add."""
        return recorder_of(self.folder(problem)).with_axes(self.problems[problem].axes)

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels of the experiment's solvers, in the config's order."""
        return tuple(dict.fromkeys(solver.label for solver in self.solvers))

    @property
    def left_out(self) -> tuple[str, ...]:
        """The omissions as sentences."""
        return tuple("{} is left out on {}: {}.".format(*omission) for omission in self.omissions)


@dataclass(frozen=True)
class Facts:
    """The contents of the metadata of runs.parquet."""

    experiments: list[Experiment]
    config: dict[str, Any]  # as it was written
    config_is_recorded: bool = True  # if not, `config` only names the experiments
    plan: str | None = None
    alerts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failed_audit: list[tuple[str, str]] = field(default_factory=list)  # experiments and labels
    plugins: list[PluginFile] = field(default_factory=list)
    machines: list[dict[str, Any]] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)  # of the software that made the runs
    code: str | None = None


def describe_solver(
    label: str, solver: Solver, shapes: Collection[tuple[int, int]], shared: Collection[str] = ()
) -> SolverInfo:
    """Describe a solver for the report.

    `shapes` are the (rows, columns) of the boards that it runs on. `shared` are the parameter names
    used in the experiment: if another solver calls one COMPONENT.NAME, this one does too.
    """
    algorithm = solver.algorithm
    declared: dict[str, Declared] = {}
    for key, declaration in declared_params(solver.components).items():
        shown_key = declaration.full_name if declaration.full_name in shared else key
        declared[shown_key] = declaration
    parameters = {key: declaration.parameter for key, declaration in declared.items()}
    given = {key: solver.value_of(key) for key in declared}

    def value(key: str) -> Any:
        """A parameter's value. None is replaced by what it means, if all the boards agree."""
        values = {parameters[key].by_shape(*shape) for shape in shapes}
        if given[key] is None and len(values) == 1:
            return values.pop()
        return given[key]

    return SolverInfo(
        problem=solver.problem.name,
        label=label,
        full_label=solver.label,
        algorithm=algorithm.name,
        heuristic=solver.heuristic.name if solver.heuristic else None,
        title=_title(solver, declared),
        params={key: value(key) for key in declared},
        changed=tuple(key for key in parameters if given[key] != parameters[key].default),
        descriptions=tuple(
            component.description for component in solver.components if component.description
        ),
        meanings={key: parameter.description for key, parameter in parameters.items()},
        own_limits={
            parameter.as_limit: value(key)
            for key, parameter in parameters.items()
            if parameter.as_limit
        },
        metrics=_reported_metrics(solver),
        random=solver.random,
        anytime=algorithm.anytime,
        method=tuple(key for key, parameter in parameters.items() if parameter.changes_method),
        idle=(TUNED.name,) if TUNED.name in declared and not solver.twin else (),
        opaque=algorithm.opaque,
    )


def _title(solver: Solver, declared: Mapping[str, Declared]) -> str:
    """The components' titles, with each placeholder renamed to its parameter's key.

    The heuristic is left out if the algorithm takes no other.
    """
    has_fixed_heuristic = len(solver.algorithm.only_heuristics) == 1
    titled = solver.components[:1] if has_fixed_heuristic else solver.components
    title = ", ".join(component.title for component in titled)
    for key, (component, parameter) in declared.items():
        placeholder = f"{{{parameter.name}}}"
        if placeholder in component.title:
            title = title.replace(placeholder, f"{{{key}}}")
    return title


def _reported_metrics(solver: Solver) -> tuple[str, ...]:
    """The names of the metrics that a solver may report."""
    algorithm = solver.algorithm
    missing: set[str] = set()
    if not algorithm.opaque:
        slots = zip((ITERATIONS, EXPANDED, GENERATED), STANDARD, strict=True)
        missing |= {counter.name for slot, counter in slots if slot not in algorithm.counters}
        missing |= {counter.name for counter in NAMED if counter.name not in algorithm.counters}
    if solver.problem.path_length is no_path:
        missing |= {PATH_LENGTH.name, PATH_COST.name}
    names = dict.fromkeys([*METRICS, *algorithm.counter_names])
    return tuple(name for name in names if name not in missing)
