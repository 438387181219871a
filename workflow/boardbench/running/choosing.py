"""A workflow reports the experiments that `only` names, and the others that are finished."""

from dataclasses import replace
from pathlib import Path

from boardbench.config.model import Config
from boardbench.config.source import Source
from boardbench.planning.plan import Plan
from boardbench.planning.planner import make_plan
from boardbench.running.inventory import Inventory
from boardbench.store.layout import Layout
from boardsearch.core.errors import InputError


def plan_of_workflow(source: Source) -> Plan:
    """The plan of a config. `only` limits what is run, and takes nothing finished from it."""
    plan = make_plan(source)
    chosen = [experiment.name for experiment in plan.experiments]
    others = [name for name in Config.parse(source.values).experiments if name not in chosen]
    finished = [name for name in others if _is_finished(source, name)]
    if finished:
        whole = make_plan(source, [*chosen, *finished])
        plan = replace(whole, only_reported=frozenset(whole.jobs.keys() - plan.jobs.keys()))
    if unfinished := [name for name in others if name not in finished]:
        note = f"Not finished, and left out by `only`: {', '.join(unfinished)}."
        plan = replace(plan, notes=[*plan.notes, note])
    return plan


def _is_finished(source: Source, experiment: str) -> bool:
    try:
        plan = make_plan(source, [experiment])
    except InputError:  # its instance file, say, is on another machine
        return False
    return not Inventory(plan, Layout(Path(plan.results))).waiting
