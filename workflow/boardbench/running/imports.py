"""Notes which of the user's modules a process really imports.

A solver's hash covers the modules that lie beside its plug-in and are imported by name. A compiled
module, or one that is found through `sys.path` or `importlib`, is known only once it is imported.
"""

import sys
from collections.abc import Callable, Collection, Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple, Self

from boardsearch.cache.fingerprint import is_installed
from boardsearch.cache.hashing import checksum
from boardsearch.cache.sources import ParsedFile, parse_source

_PIPELINE = Path(__file__).parents[1]


def is_users(file: Path) -> bool:
    """Whether a file is neither Python's, nor a package's, nor boardbench's."""
    return not is_installed(file) and not file.is_relative_to(_PIPELINE)


class _Module(NamedTuple):
    top_level_name: str
    source: ParsedFile


class ImportWatcher:
    """A context that notes every import of a user's module, and every import that fails."""

    def __init__(self, after_import: Callable[[], None]) -> None:
        self._after_import = after_import
        self._modules: dict[Path, _Module] = {}
        # Each path at which a failed import looked, with the module's top-level name.
        self._missing: dict[Path, str] = {}
        self._followed: dict[Path, ParsedFile] = {}
        self._others: set[Path] = set()  # the modules that only other plug-ins may have imported
        self._usual_get_code = SourceFileLoader.get_code
        self._usual_create_module = ExtensionFileLoader.create_module

    def __enter__(self) -> Self:
        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            file = Path(loader.path).absolute()
            if not is_users(file):
                return self._usual_get_code(loader, name)
            text = file.read_bytes()  # not cached byte code, which can be older than the file
            self._add(file, name, parse_source(text))
            return compile(text, loader.path, "exec", dont_inherit=True)

        def create_module(loader: ExtensionFileLoader, spec: ModuleSpec) -> ModuleType:
            file = Path(loader.path).absolute()
            if is_users(file):
                self._add(file, spec.name, ParsedFile(checksum(file), []))
            return self._usual_create_module(loader, spec)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        ExtensionFileLoader.create_module = create_module  # type: ignore[method-assign, assignment]
        sys.meta_path.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.meta_path.remove(self)
        SourceFileLoader.get_code = self._usual_get_code  # type: ignore[method-assign]
        ExtensionFileLoader.create_module = self._usual_create_module  # type: ignore[method-assign]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Note where a missing module was looked for, since the user may add the module later.

        This is the last finder in `sys.meta_path`, so Python calls it only if all others failed.
        """
        stem = name.rpartition(".")[2]
        for folder in map(Path, path or sys.path):
            for file in (folder / f"{stem}.py", folder / stem / "__init__.py"):
                self._missing[file.absolute()] = name.partition(".")[0]
        self._after_import()

    def follow(self, files: Collection[Path]) -> None:
        """Name the Python files whose imports matter. Every later import matters too."""
        self._followed = {file: parse_source(file.read_bytes()) for file in files}
        self._others = self._modules.keys() - self._followed.keys()

    def imported(self) -> dict[Path, str]:
        """The modules that the followed files may have imported, with their digests."""
        while True:
            names = self._names_imported()
            reached = {file for file in self._others if self._modules[file].top_level_name in names}
            if not reached:
                break
            self._others -= reached
        files = self._modules.keys() - self._others - self._followed.keys()
        return {file: self._modules[file].source.digest for file in files}

    def missing(self) -> list[Path]:
        """The paths at which the followed files looked for a module and found none."""
        names = self._names_imported()
        return [file for file, name in self._missing.items() if name in names]

    def _add(self, file: Path, name: str, source: ParsedFile) -> None:
        self._modules[file.resolve()] = _Module(name.partition(".")[0], source)
        self._after_import()

    def _names_imported(self) -> set[str]:
        """The top-level names that the followed files and their modules may import."""
        sources = [*self._followed.values()]
        sources += [self._modules[file].source for file in self._modules.keys() - self._others]
        names = {module.partition(".")[0] for source in sources for _, module in source.imports}
        if "importlib" in names:  # code that uses importlib may import any module
            names.update(module.top_level_name for module in self._modules.values())
            names.update(self._missing.values())
        hashed = self._followed.keys() & self._modules.keys()
        return names - {self._modules[file].top_level_name for file in hashed}
