"""A table that a user's function builds for a heuristic, and that the cache keeps."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardsearch.base.errors import PluginError, place_of
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.hashing import digest
from boardsearch.cache.tables import LookupTable, Progress, with_header
from boardsearch.core.components import Instance, Params
from boardsearch.core.problem import find_problem
from boardsearch.jit.compiling import Array
from boardsearch.plugins import data_files
from boardsearch.plugins.callbacks import as_argument
from boardsearch.plugins.loading import LOADING_SEED, own_params, run_setup
from boardsearch.runtime.seeding import seeded

# A plan names a builder by its key here, since a plug-in's function cannot be pickled.
_builders: dict[str, "TableBuilder"] = {}


@dataclass(frozen=True)
class TableBuilder:
    """The `table` of a heuristic: a plain function that returns an array."""

    function: Callable[..., Any]
    heuristic: str  # the name of the heuristic that declares it
    plugin_digest: str | None
    arguments: Callable[[Any], tuple[Any, ...]]  # the function's first arguments, for an instance
    uses_goal: bool
    memory: int  # the bytes that building may take

    def table(self, instance: Instance, params: Params) -> LookupTable:
        """The table for an instance. It is not built yet."""
        own = own_params(self.function, params)
        depends_on = instance.setting if self.uses_goal else instance.world
        problem = find_problem(instance.problem)  # whose rules the function may call
        plugins = data_files.source_digest(self.plugin_digest, problem.plugin_digest)
        key = (
            self._name,
            plugins,
            code_digest(*problem.modules),
            problem.name,
            repr(depends_on),
            own,
        )
        title = f"the table of {self.heuristic}"
        return LookupTable(title, _build, (self._name, instance, own), 0, self.memory, key)

    def register(self) -> None:
        """Let a plan's table find this builder."""
        _builders[self._name] = self

    @property
    def _name(self) -> str:
        return digest(self.plugin_digest, self.heuristic)


def _build(
    name: str, instance: Instance, params: Params, progress: Progress, threads: int
) -> Array:
    if name not in _builders:
        raise PluginError("a plug-in changed while the workflow ran; start it again")
    builder = _builders[name]
    function = builder.function
    with data_files.building_table(function, builder.plugin_digest), seeded(LOADING_SEED):
        made = run_setup(function, builder.arguments(instance), params)
    if not (isinstance(made, np.ndarray) and made.dtype.kind in "biuf" and made.size):
        raise PluginError(
            f"{place_of(function)}: {function.__name__} returned {reprlib.repr(made)}; "
            "a table must be a NumPy array of numbers"
        )
    return with_header(as_argument(made))
