"""Compiles a function that is only ever inlined, without generating machine code of its own."""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _InlineLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # which keeps the copy that callers link in
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # LLVM emits no code for these
        super()._finalize_final_module()


class InlineOnly(Compiler):  # type: ignore[misc]
    """Numba's pipeline, less its last step. That saves a tenth of the time to compile a search."""

    def compile_extra(self, function: Any) -> Any:
        library = _InlineLibrary(self.state.targetctx.codegen(), function.__qualname__)
        library.enable_object_caching()
        self.state.library = library
        return super().compile_extra(function)
