"""Draws an audit's counterexamples, and some solutions of the problems from `search.problem`.

Only a problem's own code can draw its states. The pictures are stored with the results, so that a
report needs no plug-in, and runs none.
"""

import base64
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from PIL import Image

from boardbench.contract import PATHS, folder_of, recorder_of
from boardbench.planning.plan import Plan, RunJob
from boardbench.planning.plugins import load_quietly
from boardbench.running.shards import read_instances, read_keys
from boardbench.store.audits import Picture
from boardbench.store.layout import Layout
from boardbench.store.runs import Locations
from boardsearch.base.errors import InputError
from boardsearch.core.problem import find_problem
from boardsearch.jit.compiling import Array
from boardsearch.search.defining.drawing import Shape, backdrop, extent, picture
from boardsearch.search.defining.world import PathInstance, State, words

# Limits for each problem, which keep its drawings within a second or two and a few megabytes.
_MOST_SHARDS = 24
_MOST_INSTANCES = 100  # of each shard
_BUDGET = 120_000  # of which each shape of each picture takes 1
_NEW_SHAPE = 4  # what a shape that no earlier picture has takes besides


def pictures_of(instance: Any, states: Mapping[str, State]) -> tuple[Picture, ...]:
    """Some states of an instance's world under their captions, and then its goal.

    There are none if the problem's drawing fails, for which `draw_solutions` gives an alert.
    """
    draw = recorder_of(folder_of(instance.problem)).draw
    assert draw is not None
    pictures = []
    with suppress(InputError):
        goal_shapes, behind = draw(instance, instance.goal)
        if any(shape.stays for shape in goal_shapes):  # as on a map, where one picture has both
            goal = words(instance.goal)
            states = {f"{text}, from {words(one)} to {goal}": one for text, one in states.items()}
        else:
            states = {**states, "The goal": instance.goal}
        for caption, state in states.items():
            shapes, _ = draw(instance, state)
            pictures.append(Picture(caption, shapes, None if behind is None else _png(behind)))
    return tuple(pictures)


def draw_solutions(
    plan: Plan, layout: Layout, locations: Mapping[str, Locations]
) -> tuple[dict[str, Any], list[str]]:
    """The drawings by problem, and an alert for each problem whose drawing failed."""
    from_plugin = {
        name: about.from_plugin for one in plan.experiments for name, about in one.problems.items()
    }
    jobs = defaultdict[str, dict[str, list[RunJob]]](dict)  # by problem and shard
    for job in plan.jobs.values():
        if folder_of(job.solver.problem, from_plugin[job.solver.problem]) == PATHS:
            jobs[job.solver.problem].setdefault(job.shard, []).append(job)
    drawings = {}
    alerts = []
    for problem, by_shard in jobs.items():
        gallery = _Gallery()
        shards = list(islice(by_shard, _MOST_SHARDS))
        try:
            if from_plugin[problem]:
                load_quietly(by_shard[shards[0]][0].solver.plugins)
            for done, shard in enumerate(shards):
                share = (_BUDGET - gallery.spent) // (len(shards) - done)
                _draw_shard(gallery, by_shard[shard], layout, locations, gallery.spent + share)
        except InputError as fault:
            alerts.append(f"The solutions of {problem} could not be drawn: {fault}.")
        drawings[problem] = gallery.as_json()
    return drawings, alerts


def _draw_shard(
    gallery: "_Gallery",
    jobs: Sequence[RunJob],
    layout: Layout,
    locations: Mapping[str, Locations],
    most_spent: int,
) -> None:
    """Draw a shard's first instances, each with all its solutions, while the budget lasts."""
    job = jobs[0]
    path = layout.shard(job.shard)
    count = min(job.count, _MOST_INSTANCES)
    solutions = defaultdict[int, dict[tuple[int, ...], None]](dict)  # by instance, without repeats
    for one in jobs:
        runs = locations[one.id].table(["instance_key", "solution", "verified"])
        for run in runs.slice(0, count * len(one.repetitions)).to_pylist():
            if run["verified"] and run["solution"]:
                solutions[run["instance_key"]][tuple(run["solution"])] = None
    instances = read_instances(path, job.solver.problem, range(count))
    for key, instance in zip(read_keys(path).tolist(), instances, strict=False):
        assert isinstance(instance, PathInstance)
        if gallery.spent < most_spent and not gallery.has(key):
            gallery.add(key, instance, sorted(solutions[key], key=len), most_spent)


class _Gallery:
    """One problem's pictures. Each is a list of numbers in one list of shapes."""

    def __init__(self) -> None:
        self.spent = 0
        self._shapes: dict[Shape, int] = {}
        self._backdrops: dict[str, Array | None] = {}  # by the world's key
        self._instances: dict[str, Any] = {}

    def has(self, key: int) -> bool:
        return str(key) in self._instances

    def add(
        self,
        key: int,
        instance: PathInstance,
        solutions: Sequence[Sequence[int]],
        most_spent: int,
    ) -> None:
        """Draw an instance's start, and its solutions as far as the budget allows."""
        definition = find_problem(instance.problem).definition
        world = instance.world
        if world.key not in self._backdrops:
            self._backdrops[world.key] = backdrop(definition, world)
        start = picture(definition, instance, instance.start)
        shapes = set(start)
        drawn: dict[str, Any] = {"world": world.key, "start": self._numbered(start), "paths": {}}
        for solution in solutions:
            # One solution may overdraw the budget, so that a shard of long paths shows one too.
            if self.spent >= most_spent or len(solution) * len(start) > _BUDGET // 8:
                break
            state = instance.start
            frames = []
            for move in solution:
                state, _ = definition.after(state, move, world)
                frame = picture(definition, instance, state)
                shapes.update(frame)
                frames.append(self._numbered(frame))
            names = [definition.name_of(move, world) for move in solution]
            drawn["paths"][words(solution)] = {"frames": frames, "moves": names}
        drawn["box"] = extent(shapes, self._backdrops[world.key])
        self._instances[str(key)] = drawn

    def _numbered(self, shapes: Sequence[Shape]) -> list[int]:
        known = len(self._shapes)
        numbers = [self._shapes.setdefault(shape, len(self._shapes)) for shape in shapes]
        self.spent += 1 + len(shapes) + _NEW_SHAPE * (len(self._shapes) - known)
        return numbers

    def as_json(self) -> dict[str, Any]:
        backdrops = {
            key: [colours.shape[1], colours.shape[0], _png(colours)]
            for key, colours in self._backdrops.items()
            if colours is not None
        }
        return {
            "shapes": list(map(tuple, self._shapes)),
            "backdrops": backdrops,
            "instances": self._instances,
        }


def _png(colours: Array) -> str:
    file = io.BytesIO()
    Image.fromarray(colours).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()
