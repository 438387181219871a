"""Loads the plug-ins of a study or a command, and records what became of each file.

A file that is named outright must load. A file that a glob matched may be one of a whole class's,
so it is first tried in a process of its own, and is left out if it fails there. Only the jobs of
its own solvers load it, unless it declares a problem.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from boardbench.config.source import at
from boardbench.contract import folder_of, set_reader_of
from boardbench.store.plugin_files import PluginFile, PluginStatus
from boardbench.supervision.output import capturing, silenced
from boardbench.supervision.supervisor import Finished, supervise
from boardbench.supervision.watch import WorkerLimits
from boardsearch import load_plugin
from boardsearch.base.errors import InputError
from boardsearch.core.components import Component, Generator
from boardsearch.core.problem import Problem, built_in_problem, built_in_problems
from boardsearch.core.registry import declared_by, is_called
from boardsearch.core.result import Status
from boardsearch.jit.compiling import while_compiling
from boardsearch.plugins import data_files
from boardsearch.plugins.loading import LOAD_SECONDS, is_glob, plugin_files, unload_plugin
from boardsearch.runtime.helpers import hide_folders
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Limits

_LOAD_BYTES = 4 * 10**9
_LONGEST_DETAIL = 500
_CHECK_NAME = "check the name, and the problem that it is for"
_DECLARES_NOTHING = "it declares nothing; a function needs a decorator, such as @tiles.heuristic()"


class Plugins:
    """The files that some names and globs stand for. The constructor loads them."""

    def __init__(
        self, patterns: Sequence[str | Path], seconds: float | None = LOAD_SECONDS
    ) -> None:
        self._files: dict[Path, PluginFile] = {}  # by real path
        self._matched: set[Path] = set()  # the files that only a glob stands for
        self._missing_names = dict[str, None]()  # alerts, as an ordered set
        found: dict[Path, Path] = {}  # by real path: the path as it was first given
        named: dict[Path, int] = {}  # by real path: the index of the name
        for index, pattern in enumerate(patterns):
            with at("plugins", index):
                files = plugin_files(pattern)
            for file in files:
                found.setdefault(file.resolve(), file)
                if not is_glob(pattern):
                    named[file.resolve()] = index
        for path, file in found.items():
            if path in named:
                with at("plugins", named[path]):
                    self._load(file)
            else:
                self._try_matched(file, seconds)
        # Loaded any sooner, a file could help a classmate's through its trial, but not its jobs.
        for path, file in found.items():
            if path in self._matched and self._files[path].status is PluginStatus.LOADED:
                self._load_matched(file)

    @property
    def files(self) -> list[PluginFile]:
        """What has become of each file."""
        return list(self._files.values())

    @property
    def alerts(self) -> list[str]:
        """A sentence for each file and each name that is left out."""
        return [*(file.alert for file in self.files if file.alert), *self._missing_names]

    def excuse_name(self, why_unknown: str) -> bool:
        """Record an unknown name of the config, if a matched file that was left out may have it.

        Returns whether one may. If not, the name must stop the study.
        """
        if all(self._files[path].status is PluginStatus.LOADED for path in self._matched):
            return False
        alert = f"A name is skipped, as it may be from a plug-in that is left out: {why_unknown}"
        self._missing_names[alert if alert.endswith("?") else f"{alert}."] = None
        return True

    def is_left_out(self, short_name: str) -> bool:
        """Whether the FILE of a name FILE.NAME is a file that failed or declares nothing."""
        return any(
            is_called(path, short_name) and file.status is not PluginStatus.LOADED
            for path, file in self._files.items()
        )

    def needed_by(self, components: Iterable[Component]) -> tuple[str, ...]:
        """The files that a job must load to use these components, in order."""
        own = self._paths_of(components)
        return tuple(str(path) for path in self._files if path in own or self._is_shared(path))

    def needed_by_generators(self) -> tuple[str, ...]:
        """The files that a job must load to generate instances, in order."""
        declared = (one for path in self._files for one in declared_by(path))
        return self.needed_by(one for one in declared if isinstance(one, Generator))

    def _is_shared(self, path: Path) -> bool:
        """Whether other files may rely on this one."""
        return _declares_a_problem(path) or path not in self._matched

    def files_of(self, components: Iterable[Component]) -> tuple[str, ...]:
        """The plug-in files that declare these components, from the working directory."""
        return tuple(self._files[path].file for path in self._paths_of(components))

    def excuse(self, components: Iterable[Component], reason: str) -> bool:
        """Record why a solver is left out, if a part of it is from a file that a glob matched.

        Returns whether it is. If not, the reason must stop the study.
        """
        paths = [path for path in self._paths_of(components) if path in self._matched]
        for path in paths:
            if not self._files[path].detail:
                self._files[path] = replace(self._files[path], detail=_shortened(reason, path))
        return bool(paths)

    def note_unused(self, used: Iterable[Component]) -> None:
        """Record each matched file that declares only algorithms and heuristics that are not run.

        A student who gave a function another name would otherwise vanish from the results.
        """
        used_paths = self._paths_of(used)
        for path in self._matched.difference(used_paths):
            declared = declared_by(path)
            if declared and all(one.kind in ("algorithms", "heuristics") for one in declared):
                names = ", ".join(one.name for one in declared)
                self.excuse(
                    declared, f"no experiment runs what it declares: {names}; {_CHECK_NAME}"
                )

    def _paths_of(self, components: Iterable[Component]) -> list[Path]:
        declaring = {leaf.file for component in components for leaf in component.leaves}
        return [path for path in self._files if path in declaring]

    def _try_matched(self, file: Path, seconds: float | None) -> None:
        """Record a file's trial. Load it only if it declares a problem, as others may need that."""
        self._matched.add(file.resolve())
        shared = {path.parent for path in self._files if self._is_shared(path)}
        others = {path.parent for path in self._files} - shared - {file.resolve().parent}
        trial = _trial(file, file.lstat().st_ctime_ns, seconds, frozenset(others))
        record = PluginFile(_shown(file), PluginStatus.LOADED, printed=trial.printed)
        self._files[file.resolve()] = record
        if trial.failure:
            self._leave_out(file.resolve(), trial.failure)
        elif trial.declares_a_problem:
            self._load_matched(file)

    def _load_matched(self, file: Path) -> None:
        try:
            with silenced():
                self._load(file, self._files[file.resolve()].printed)
        except InputError as error:  # it works only once, perhaps because it makes a folder
            self._leave_out(file.resolve(), str(error))

    def _leave_out(self, path: Path, reason: str) -> None:
        detail = _shortened(reason, path)
        self._files[path] = replace(self._files[path], status=PluginStatus.FAILED, detail=detail)

    def _load(self, file: Path, printed: str = "") -> None:
        load_plugin(file)
        path = file.resolve()
        record = PluginFile(_shown(file), PluginStatus.LOADED, printed=printed)
        if not declared_by(path):
            record = replace(record, status=PluginStatus.EMPTY, detail=_DECLARES_NOTHING)
        self._files[path] = record
        if not self._is_shared(path):
            data_files.keep_apart(path)


def load_quietly(files: Iterable[str]) -> None:
    """Load a plan's plug-ins in a job. What they print meanwhile is no output of that job's."""
    with silenced():
        for file in files:
            load_plugin(file)


def _declares_a_problem(path: Path) -> bool:
    return any(isinstance(one, Problem) for one in declared_by(path))


class _Trial(NamedTuple):
    """What came of loading a file in a worker."""

    failure: str | None
    declares_a_problem: bool = False
    printed: str = ""


@cache  # a workflow with `only` is planned several times, and a trial may take long
def _trial(
    file: Path, changed: int, seconds: float | None, other_folders: frozenset[Path]
) -> _Trial:
    """Load a file in a worker. As in its jobs, it cannot import from `other_folders`."""
    limits = WorkerLimits(Limits(time=seconds, memory=_LOAD_BYTES), with_children=True)
    with capturing() as output:
        outcome = supervise(partial(_load_on_the_clock, file, other_folders), limits)
    printed = output.getvalue()
    if isinstance(outcome, Finished):
        return outcome.value._replace(printed=printed)
    if outcome.status is Status.TIME_LIMIT:
        return _Trial(f"it was still loading after {seconds:g} s (load_time)", printed=printed)
    return _Trial(f"loading it failed: {outcome.detail}", printed=printed)


def _load_on_the_clock(file: Path, other_folders: Collection[Path], meter: Meter) -> _Trial:
    """In a worker: load a file, without counting the time that it spends compiling."""
    unload_plugin(file)
    hide_folders(other_folders)
    while_compiling.set(meter.paused)
    meter.start()
    try:
        load_plugin(file)
    except InputError as error:
        return _Trial(str(error))
    declares_a_problem = _declares_a_problem(file.resolve())
    return _Trial(_what_it_replaces(file.resolve()), declares_a_problem)


def _what_it_replaces(path: Path) -> str | None:
    """In a worker: why a loaded file must be left out, if it would change everyone's instances."""
    reason = "for every file, which only a file that is named outright may do"
    declared = declared_by(path)
    for one in declared:
        if isinstance(one, Problem) and one.name in built_in_problems():
            mend = f'to add to it, use search.declared("{one.name}")'
            return f"it would replace the problem {one.name} {reason}; {mend}"
    if not any(isinstance(one, Generator) for one in declared):
        return None
    problems = list(map(built_in_problem, built_in_problems()))
    own = [
        (problem, one.name)
        for problem in problems
        for one in problem.generators.values()
        if one.file == path
    ]
    unload_plugin(path)  # which uncovers the generators that it has replaced
    for problem, name in own:
        if name in (*problem.generators, *set_reader_of(folder_of(problem.name)).generators):
            return f"it would replace the generator {name} {reason}"
    return None


def _shown(file: Path) -> str:
    return os.path.relpath(file).encode(errors="replace").decode()


def _shortened(message: str, path: Path) -> str:
    """A message about a file, without the file's path and cut to a few lines."""
    for opening in (f"{path}, ", f"{path}: "):
        message = message.replace(opening, "")
    message = message.replace(str(path.parent), os.path.relpath(path.parent))
    return message[:_LONGEST_DETAIL].encode(errors="replace").decode()
