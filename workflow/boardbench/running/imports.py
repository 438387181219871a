"""Notes which of the user's modules a job really imports.

A solver's hash covers the modules beside its plug-in that it imports by name. One that is found
through `sys.path` or `importlib` shows only when it is imported, perhaps in a worker that is later
killed. So each is written to a log at once, and a result holds only while they stay unchanged.
"""

import json
import os
import sys
import sysconfig
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Self

import boardsearch
from boardbench.store.receipts import Helpers
from boardsearch.cache.sources import Source, parse_source

_INSTALLED = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]), *boardsearch.__path__)


class ImportLog:
    """Enter it before any plug-in is loaded, and then say with `follow` whose imports matter."""

    def __init__(self) -> None:
        self._modules: dict[Path, tuple[str, Source]] = {}  # each with its top-level name
        self._missing: dict[Path, str] = {}  # where modules were not, with their top-level names
        self._after_import: Callable[[], None] = lambda: None
        self._usual = SourceFileLoader.get_code

    def __enter__(self) -> Self:
        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            file = Path(loader.path).absolute()
            if {"site-packages", "dist-packages"} & {*file.parts} or any(
                map(file.is_relative_to, _INSTALLED)
            ):
                return self._usual(loader, name)
            text = file.read_bytes()  # not cached byte code, which can be older than the file
            self._modules[file.resolve()] = name.partition(".")[0], parse_source(text)
            self._after_import()
            return compile(text, loader.path, "exec", dont_inherit=True)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        sys.meta_path.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.meta_path.remove(self)
        SourceFileLoader.get_code = self._usual  # type: ignore[method-assign]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Python asks this last, for a module that is nowhere. It may be supplied later."""
        stem = name.rpartition(".")[2]
        for folder in map(Path, path or sys.path):
            for file in (folder / f"{stem}.py", folder / stem / "__init__.py"):
                self._missing[file.absolute()] = name.partition(".")[0]
        self._after_import()

    def follow(self, hashed: Collection[Path], path: Path) -> None:
        """Log what these files have imported, and all that is imported from now on."""
        own = {file.resolve() for file in hashed if file.suffix == ".py"}
        sources = [parse_source(file.read_bytes()) for file in own]
        others = set(self._modules) - own  # so far, they may be another plug-in's
        own_names = {self._modules[file][0] for file in own & self._modules.keys()}
        logged = set[tuple[Path, str]]()

        def may_import(name: str) -> bool:
            used = [*sources, *(self._modules[file][1] for file in self._modules.keys() - others)]
            names = {module.partition(".")[0] for one in used for _, module in one.imports}
            return name not in own_names and bool({name, "importlib"} & names)

        def write() -> None:
            while reached := {file for file in others if may_import(self._modules[file][0])}:
                others.difference_update(reached)
            found = {(f, self._modules[f][1].digest) for f in self._modules.keys() - others - own}
            wanted = set(filter(may_import, set(self._missing.values())))
            found |= {(file, "") for file, name in self._missing.items() if name in wanted}
            with path.open("a") as log:
                for file, digest in found - logged:
                    print(json.dumps([os.path.relpath(file), digest]), file=log)
            logged.update(found)

        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        self._after_import = write
        write()


def read_log(path: Path) -> Helpers:
    """The modules in a log."""
    helpers = set()
    with suppress(FileNotFoundError, ValueError):  # a kill may have cut the last line short
        for line in path.read_bytes().splitlines():
            name, hashed = json.loads(line)
            helpers.add((name, hashed))
    found = {name for name, hashed in helpers if hashed}  # a plug-in may write what it lacked
    return sorted((name, hashed) for name, hashed in helpers if hashed or name not in found)
