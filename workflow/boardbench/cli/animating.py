"""`--animate`: makes a film of each watched run, and writes the file."""

import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from boardbench.animation.film import Film
from boardbench.animation.gif import save_gif
from boardbench.animation.page import save_page
from boardbench.animation.search.scene import Recording, scenes_of
from boardbench.cli.output import warn
from boardbench.cli.watching import MOST_ANIMATED, Watcher
from boardbench.contract import folder_of, module_of
from boardsearch.base.notation import format_count
from boardsearch.core.result import Result, Status

Watched = tuple[Watcher, Result]


def animate(path: Path, runs: Sequence[Watched]) -> None:
    """Draw some runs on one instance side by side, as far as they have anything to show."""
    first, _ = runs[0]
    drawing = module_of(folder_of(first.view.instance.problem), "frames")
    films = _searches(runs, drawing) if first.search_tracer else _steps(runs, drawing)
    if not films:
        warn(f"there is nothing to animate, so {path} was not written")
        return
    for shown in {len(watcher.events) for watcher, _ in runs if watcher.animation_is_cut}:
        limit = "an animation's limit" if shown == MOST_ANIMATED else "the --trace-limit"
        warn(f"{path} is cut after {shown:,} events, which is {limit}")
    print(f"Drawing {path}", file=sys.stderr, flush=True)
    save = save_gif if path.suffix.lower() == ".gif" else save_page
    save(path, first.view.heading, films)


def _steps(runs: Sequence[Watched], drawing: Any) -> list[Film]:
    """The films whose frames the problem draws."""
    films = []
    for watcher, result in runs:
        instance = watcher.view.instance
        frames = drawing.frames(instance, watcher.events, result)
        if (first := next(frames, None)) is not None:
            key = drawing.key(instance, watcher.events)
            films.append(
                Film(_title(watcher), chain([first], frames), key, _ending(watcher, result))
            )
    return films


def _searches(runs: Sequence[Watched], drawing: Any) -> list[Film]:
    """The films of searches for a path."""
    runs = [(watcher, result) for watcher, result in runs if watcher.expansions]
    if not runs:
        return []
    instance: Any = runs[0][0].view.instance
    recordings = [_recording(watcher, result) for watcher, result in runs]
    scenes = scenes_of(recordings, drawing.scenery(instance), instance.goal)
    return [
        Film(_title(watcher), scene, scene.key, _ending(watcher, result))
        for (watcher, result), scene in zip(runs, scenes, strict=True)
    ]


def _recording(watcher: Watcher, result: Result) -> Recording:
    tracer = watcher.search_tracer
    assert tracer is not None
    assert tracer.last_snapshot is not None
    path = []
    if result.status is Status.SOLVED:
        instance = watcher.view.instance
        drawing = module_of(folder_of(instance.problem), "frames")
        path = drawing.states_along(instance, result.solution)
    is_cut = watcher.animation_is_cut
    return Recording(watcher.expansions, tracer.last_snapshot, tracer.weight, path, is_cut)


def _title(watcher: Watcher) -> str:
    return f"Solver: {watcher.solver.label}"


def _ending(watcher: Watcher, result: Result) -> str:
    ending = f"Result: {result.status.replace('_', ' ')}"
    if result.solution_count is not None and watcher.view.instance.task != "first":
        ending = f"Solutions: {result.solution_count:,}"
    if watcher.search_tracer:
        if result.path_length is not None:
            ending += f" in {format_count(result.path_length, 'move')}"
        if result.path_cost is not None and watcher.view.instance.weighted:
            ending += f" at cost {result.path_cost:.5g}"
        if result.expanded is not None:
            ending += f", after {format_count(result.expanded, 'expansion')}"
    elif result.iterations is not None:
        ending += f", after {format_count(result.iterations, 'iteration')}"
    if watcher.animation_is_cut:
        ending = f"Cut after {len(watcher.events):,} events. {ending}"
    return f"{ending}."
