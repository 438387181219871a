"""Checks the solutions of the task `all`, one by one and as a whole."""

from collections.abc import Callable
from hashlib import blake2b

import numpy as np

from boardsearch.core.result import Answer, WrongAnswerError, solved

_HASH_BYTES = 16


class Enumeration:
    """Verifies each solution that an algorithm lists, then passes it to the listener."""

    def __init__(
        self, verify: Callable[[Answer], object], listener: Callable[[list[int]], bool]
    ) -> None:
        self._verify = verify
        self._listener = listener
        self._hashes = bytearray()  # a hash of each solution, since there may be many millions
        self._wants_more = True

    def pass_on(self, solution: list[int]) -> bool:
        """Check a solution and give it to the listener. The algorithm stops its clock for this."""
        self._verify(solved(solution))
        self._hashes += blake2b(repr(solution).encode(), digest_size=_HASH_BYTES).digest()
        self._wants_more = self._listener(solution)
        return self._wants_more

    def check(self, total: int | None) -> None:
        """Check that no solution was repeated, and none is missing unless the listener stopped."""
        hashes = np.sort(np.frombuffer(self._hashes, f"S{_HASH_BYTES}"))
        if repeats := np.count_nonzero(hashes[1:] == hashes[:-1]):
            raise WrongAnswerError(f"{repeats:,} of the solutions that it lists are repeats")
        if total is not None and self._wants_more and len(hashes) != total:
            raise WrongAnswerError(f"it counts {total:,} solutions, but lists {len(hashes):,}")
