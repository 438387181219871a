"""Notes which of the user's modules a job really imports.

A solver's hash covers the modules beside its plug-in that it imports by name. One that is found
through `sys.path` or `importlib` shows only when it is imported, perhaps in a worker that is later
killed. So each is written to a log at once, and a result holds only while they stay unchanged.
"""

import json
import os
import sysconfig
from collections.abc import Callable, Collection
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
        return self

    def __exit__(self, *exception: object) -> None:
        SourceFileLoader.get_code = self._usual  # type: ignore[method-assign]

    def follow(self, hashed: Collection[Path], path: Path) -> None:
        """Log what these files have imported, and all that is imported from now on."""
        own = {file.resolve() for file in hashed if file.suffix == ".py"}
        sources = [parse_source(file.read_bytes()) for file in own]
        others = set(self._modules) - own  # so far, they may be another plug-in's

        def write() -> None:
            while reached := self._imported_by(sources, others):
                others.difference_update(reached)
            with path.open("a") as log:
                for file in self._modules.keys() - others - own:
                    print(
                        json.dumps([os.path.relpath(file), self._modules[file][1].digest]), file=log
                    )

        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        self._after_import = write
        write()

    def _imported_by(self, sources: list[Source], others: set[Path]) -> set[Path]:
        """Those of `others` that the modules in use may import."""
        used = [*sources, *(self._modules[file][1] for file in self._modules.keys() - others)]
        names = {name.partition(".")[0] for source in used for _, name in source.imports}
        return {file for file in others if {self._modules[file][0], "importlib"} & names}


def read_log(path: Path) -> Helpers:
    """The modules in a log."""
    helpers = set()
    with suppress(FileNotFoundError, ValueError):  # a kill may have cut the last line short
        for line in path.read_bytes().splitlines():
            name, hashed = json.loads(line)
            helpers.add((name, hashed))
    return sorted(helpers)
