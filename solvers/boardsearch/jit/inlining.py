"""Compiles a function that is only ever inlined, and leaves the last steps to its callers.

Numba would optimise each such function as a module and generate its machine code, and then do both
again within every caller. Leaving that out saves a third of the time to compile a search.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _UnoptimisedLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass


class _InlineLibrary(_UnoptimisedLibrary):
    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # which keeps the copy that callers link in
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # LLVM emits no code for these
        super()._finalize_final_module()


class OptimisedInCaller(Compiler):  # type: ignore[misc]
    """Numba's pipeline, with a library that is not optimised until it is a part of a caller.

    A loop is then unrolled or vectorised for the lengths that the caller knows.
    """

    library_class = _UnoptimisedLibrary

    def compile_extra(self, function: Any) -> Any:
        library = self.library_class(self.state.targetctx.codegen(), function.__qualname__)
        library.enable_object_caching()
        self.state.library = library
        return super().compile_extra(function)


class InlineOnly(OptimisedInCaller):
    """The same, with no machine code of its own. Mutual recursion would need that code."""

    library_class = _InlineLibrary
