"""Decides which experiments are timed in turns, and for how long."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from boardbench.config.model import Config
from boardbench.metrics import TIME
from boardbench.planning.grid import LabelledSolver
from boardbench.planning.plan import Contestant, ExperimentJob, RunJob, TimingJob
from boardbench.store.descriptions import Experiment, share_a_method
from boardbench.store.timings import DEFAULT_BUDGET
from boardsearch.cache.hashing import digest


def timing_job(
    config: Config,
    experiment: Experiment,
    solvers: Sequence[LabelledSolver],
    entries: Sequence[ExperimentJob],
    jobs: Mapping[str, RunJob],
) -> TimingJob | None:
    """The job that times an experiment's solvers in turns, if it needs one."""
    given = config.experiments[experiment.name]
    budget = config.timing if given.timing is None else given.timing
    jobs_of = defaultdict[tuple[str, str], dict[str, RunJob]](dict)
    for entry in entries:
        if entry.experiment == experiment.name:
            job = jobs[entry.job]
            jobs_of[job.solver.problem, entry.label][job.id] = job
    contestants = []
    for problem in experiment.problems:
        own = [labelled for labelled in solvers if labelled.solver.problem.name == problem]
        is_wanted = budget or _may_rank_by_time(given.rank_by, experiment, own)
        if budget != 0 and is_wanted and len(own) > 1:
            for labelled in own:
                own_jobs = tuple(jobs_of[problem, labelled.label].values())
                contestants.append(Contestant(labelled.label, own_jobs))
    if not contestants:
        return None
    budget = budget or DEFAULT_BUDGET
    job_ids = [[job.id for job in contestant.jobs] for contestant in contestants]
    name = f"timing-{digest(experiment.name, job_ids, budget)}"
    return TimingJob(name, experiment.name, budget, tuple(contestants))


def _may_rank_by_time(
    rank_by: str | None, experiment: Experiment, solvers: Sequence[LabelledSolver]
) -> bool:
    """Whether the verdict between one problem's solvers may turn out to rest on time."""
    if rank_by:
        return rank_by == TIME.name
    problem = solvers[0].solver.problem.name
    infos = [info for info in experiment.solvers if info.problem == problem]
    may_lack_counts = any(labelled.solver.algorithm.opaque for labelled in solvers)
    return may_lack_counts or not share_a_method(infos)
