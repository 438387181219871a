"""How functions get compiled: as kernels, or inlined into them. `structs.py` adds methods.

Compiled code runs without reference counting, so it cannot allocate: Python makes the arrays and
passes them in. It releases the interpreter lock, so threads can run it side by side.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.extending import register_jitable
from numpy.typing import NDArray

from boardsearch.cache.fingerprint import code_digest, digest, file_digest
from boardsearch.cache.storage import cache_part, locked, writing_cache

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Numba tests every signed index for wrap-around, and makes a float of uint64 mixed with int64.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)
# It also widens all arithmetic to 64 bits; narrowing each step back doubles the lanes of a vector.
u32 = cast(Callable[[Any], int], np.uint32)

# A running search puts its own clock's pause here, so that compiling is never timed as search.
while_compiling: ContextVar[Callable[[], AbstractContextManager[object]]] = ContextVar(
    "while_compiling", default=nullcontext
)

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def code_settings() -> list[object]:
    """NUMBA_OPT and the like. They change the machine code, but Numba's cache ignores them."""
    names = "OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT"
    return [getattr(numba.config, name) for name in names]


def inlined(function: Function) -> Function:
    """Let kernels call this function. It stays an ordinary function for Python."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def library_jit(function: Callable[..., Any]) -> Any:
    """Compile a function that a generic algorithm calls. It may recurse, and may allocate."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS | {"_nrt": True})(function)


def modules_of(*values: object) -> tuple[str, ...]:
    """The modules that define the structs and Objects among some values, and those inside them."""
    return _modules_in(numba.typeof(values))


def _modules_in(kind: Any) -> tuple[str, ...]:
    found = {name for inner in getattr(kind, "types", ()) for name in _modules_in(inner)}
    if cls := getattr(kind, "instance_class", None):
        found.add(cls.__module__)
    return tuple(sorted(found))


def type_digest(kind: Any) -> str:
    """A hash of a Numba type and those inside it. It is the same in every process."""
    return digest(str(kind), list(map(type_digest, getattr(kind, "types", ()))))


class Kernel:
    """A function that is compiled on first use and cached on disk.

    Numba's own cache misses edits to callees in other files, so the cache folder is named by a
    hash of all the sources involved, and of the compiler's settings.
    """

    def __init__(
        self, function: Callable[..., Any], inline: bool = False, allocates: bool = False
    ) -> None:
        """An `inline` one is for other compiled code alone, and Python cannot call it."""
        self._function, self._inline = function, inline
        self._options = _OPTIONS | {
            "forceinline": inline,
            "no_cpython_wrapper": inline,
            "_nrt": allocates,
        }
        self._by_type: dict[int, Callable[..., Any]] = {}
        self._dispatchers: dict[tuple[str, ...], Callable[..., Any]] = {}

    def __call__(self, *args: Any) -> Any:
        return self.compiled_with(())(*args)

    def compiled_with(self, modules: tuple[str, ...]) -> Callable[..., Any]:
        """The kernel for arguments whose methods are defined in `modules`."""
        if modules not in self._dispatchers:
            with while_compiling.get()():
                self._dispatchers[modules] = self._new_dispatcher(modules)
        return self._dispatchers[modules]

    def for_type(self, kind: Any) -> Callable[..., Any]:
        """The kernel for arguments of a Numba type."""
        if kind._code not in self._by_type:
            self._by_type[kind._code] = self.compiled_with(_modules_in(kind))
        return self._by_type[kind._code]

    def _new_dispatcher(self, modules: tuple[str, ...]) -> Callable[..., Any]:
        sources = code_digest(self._function.__module__, *modules)
        name = digest(sources, self._inline, code_settings())
        folder = cache_part("compiled") / name
        with writing_cache():
            folder.mkdir(parents=True, exist_ok=True)
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher = numba.njit(cache=True, nogil=True, **self._options)(self._function)
        finally:
            numba.config.CACHE_DIR = usual
        # To load cached code, Numba would first import all of its compiler, which doubles the time
        # that a process takes to start. The code needs only the runtime.
        context = dispatcher.targetctx
        dispatcher.targetctx = context.subtarget(refresh=partial(rtsys.initialize, context))
        compile_or_load = dispatcher.compile

        def compile_alone(signature: object) -> object:
            if known := dispatcher.overloads.get(signature):
                return known.entry_point
            # Unlocked, two processes can file different code under one number in Numba's index.
            with while_compiling.get()(), writing_cache(), _locked_once(folder):
                return compile_or_load(signature)

        dispatcher.compile = compile_alone
        return cast(Callable[..., Any], dispatcher)


kernel = Kernel
_locked_folders: set[Path] = set()


@contextmanager
def _locked_once(folder: Path) -> Iterator[None]:
    """Compiling a kernel compiles those that it calls, which may be in the same folder."""
    with global_compiler_lock, ExitStack() as held:
        if folder not in _locked_folders:
            held.enter_context(locked(folder / "lock"))
            held.enter_context(_checksummed(folder))
            _locked_folders.add(folder)
            held.callback(_locked_folders.remove, folder)
        yield


@contextmanager
def _checksummed(folder: Path) -> Iterator[None]:
    """Drop a folder's code if any of it is damaged, since Numba would load and run it."""

    def checksum() -> bytes:
        return digest(sorted(map(file_digest, folder.rglob("*.nb[ic]")))).encode()

    record = folder / "checksum"
    record.touch()  # its date says when the folder was last used
    if (recorded := record.read_bytes()) != checksum():
        for file in folder.rglob("*.nb[ic]"):
            file.unlink()
    try:
        yield
    finally:
        if (now := checksum()) != recorded:
            record.write_bytes(now)


@cache
def start_compiler() -> None:
    """Do the work that Numba's first compilation in a process needs, so that forks can share it."""
    numba.njit(lambda array: array[0] + len(array))(np.zeros(1))


@cache
def target_cpu() -> tuple[str, frozenset[str]]:
    """The name of this CPU, and the features that Numba compiles for, such as `avx2`."""
    features = numba.config.CPU_FEATURES
    if features is None:
        features = numba.core.codegen.get_host_cpu_features()
    return get_host_cpu_name(), frozenset(
        word[1:] for word in features.split(",") if word[:1] == "+"
    )
