"""A workflow reports the experiments that `only` names, and the others that are finished."""

from dataclasses import replace
from pathlib import Path

from boardbench.config.model import Config
from boardbench.config.source import Source
from boardbench.planning.plan import Plan
from boardbench.planning.planner import make_plan
from boardbench.running.inventory import Inventory
from boardbench.store.layout import Layout
from boardsearch.base.errors import InputError


def plan_of_workflow(source: Source) -> Plan:
    """The plan of a config. `only` limits what is run, but finished experiments stay in it."""
    plan = make_plan(source)
    chosen = [experiment.name for experiment in plan.experiments]
    others = [name for name in Config.parse(source.values).experiments if name not in chosen]
    reasons = {name: _why_left_out(source, name) for name in others}
    finished = [name for name in others if not reasons[name]]
    if finished:
        whole = make_plan(source, [*chosen, *finished])
        # An experiment that is only reported is not timed either, if it has not been yet.
        stored = Inventory(whole, Layout(Path(whole.results))).timings
        timings = {
            name: job
            for name, job in whole.timings.items()
            if name in plan.timings or name in stored
        }
        only_reported = {*whole.jobs, *timings} - {*plan.jobs, *plan.timings}
        plan = replace(whole, timings=timings, only_reported=frozenset(only_reported))
    notes = [f"`only` leaves out {name}, as {reasons[name]}." for name in others if reasons[name]]
    return replace(plan, notes=[*plan.notes, *notes])


def _why_left_out(source: Source, experiment: str) -> str | None:
    """Why an experiment cannot be reported, or None if all its runs are stored."""
    try:
        plan = make_plan(source, [experiment])
    except InputError as error:  # its instance file, say, is on another machine
        return f"it cannot be planned here: {error}"
    inventory = Inventory(plan, Layout(Path(plan.results)))
    return "it is not finished" if inventory.waiting else None
