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
from boardsearch.core.registry import declared_by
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
    """The files that some names and globs stand for. The constructor loads them, in order."""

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
                self._load_matched(file, seconds)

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
        declares_a_problem = any(isinstance(one, Problem) for one in declared_by(path))
        return declares_a_problem or path not in self._matched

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

    def _load_matched(self, file: Path, seconds: float | None) -> None:
        self._matched.add(file.resolve())
        shared = {path.parent for path in self._files if self._is_shared(path)}
        others = {path.parent for path in self._files} - shared - {file.resolve().parent}
        failure, printed = _trial(file, file.lstat().st_ctime_ns, seconds, frozenset(others))
        if failure is None:
            try:
                with silenced():
                    self._load(file, printed)
                return
            except InputError as error:  # it works only once, perhaps because it makes a folder
                failure = str(error)
        detail = _shortened(failure, file.resolve())
        self._files[file.resolve()] = PluginFile(_shown(file), PluginStatus.FAILED, detail, printed)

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


@cache  # a workflow with `only` is planned several times, and a trial may take long
def _trial(
    file: Path, changed: int, seconds: float | None, other_folders: frozenset[Path]
) -> tuple[str | None, str]:
    """Load a file in a worker. Returns why that failed, if it did, and what the file printed.

    As in its jobs, the file cannot import from the folders of the other matched files.
    """
    limits = WorkerLimits(Limits(time=seconds, memory=_LOAD_BYTES), with_children=True)
    with capturing() as output:
        outcome = supervise(partial(_load_on_the_clock, file, other_folders), limits)
    printed = output.getvalue()
    if isinstance(outcome, Finished):
        return outcome.value, printed
    if outcome.status is Status.TIME_LIMIT:
        return f"it was still loading after {seconds:g} s (load_time)", printed
    return f"loading it failed: {outcome.detail}", printed


def _load_on_the_clock(file: Path, other_folders: Collection[Path], meter: Meter) -> str | None:
    """In a worker: load a file, and return the error if there is one."""
    unload_plugin(file)
    hide_folders(other_folders)
    while_compiling.set(meter.paused)
    meter.start()
    try:
        load_plugin(file)
    except InputError as error:
        return str(error)
    return _what_it_replaces(file.resolve())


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
