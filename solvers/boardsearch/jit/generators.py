"""The generators that compiled code has behind `random` and `numpy.random`.

They are separate from Python's own. Numba gives access to them only through a private module.
"""

from typing import Any

from numba import _helperlib


class CompiledGenerator:
    """One of them, for the current thread. It has the methods of a `random.Random`."""

    def __init__(self, address: int) -> None:
        self._address = address

    def seed(self, seed: int) -> None:
        """Start it from a seed under 2³²."""
        _helperlib.rnd_seed(self._address, seed)

    def getstate(self) -> Any:
        """Its state, which changes with every draw."""
        return _helperlib.rnd_get_state(self._address)

    def setstate(self, state: Any) -> None:
        """Put it back in a state."""
        _helperlib.rnd_set_state(self._address, state)


def compiled_generators() -> list[CompiledGenerator]:
    """Both of them."""
    addresses = _helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()
    return [CompiledGenerator(address) for address in addresses]
