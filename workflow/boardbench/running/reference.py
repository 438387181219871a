"""A fixed workload that is timed between runs, to measure how fast the machine is at that moment.

A shared machine's speed drifts by tens of percent within seconds. The analysis compares each run's
time with the workload's time. Changing the workload makes old and new times incomparable, so such a
change needs a new format version.
"""

import mmap
import time

_PAUSE_SECONDS = 0.025  # between two timings
# If this many runs fit between two timings, the runs measure only fixed overhead, so the workload
# is timed less often.
_MANY_RUNS = 100
_LONG_PAUSE_SECONDS = 0.25
_SHARE = 0.02  # the workload runs for this share of a run's time, for a steadier reading
_LONGEST_SECONDS = 0.02
_NEIGHBOURS = ((1, 3), (0, 2, 4), (1, 5), (0, 4), (1, 3, 5), (2, 4))
_SWAPS = [bytes.maketrans(bytes([0, tile]), bytes([tile, 0])) for tile in range(6)]
_PAGES = 96
_PAGE_BYTES = 4096


def _workload() -> None:
    """Imitate a search: branch, hash and touch fresh memory. It takes under a millisecond."""
    queue = [bytes(range(6))]
    seen = set(queue)
    for board in queue:  # breadth-first through all 360 boards of the 2×3 puzzle
        for cell in _NEIGHBOURS[board.index(0)]:
            if (child := board.translate(_SWAPS[board[cell]])) not in seen:
                seen.add(child)
                queue.append(child)
    with mmap.mmap(-1, _PAGES * _PAGE_BYTES, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS) as pages:
        pages[::_PAGE_BYTES] = bytes(_PAGES)


class Reference:
    """Times the workload by the same kind of clock as the runs."""

    def __init__(self, by_wall_clock: bool) -> None:
        self._clock = time.monotonic if by_wall_clock else time.thread_time
        self._timed_at = time.monotonic() - _PAUSE_SECONDS
        self._seconds = 0.0
        self._runs = 0
        _workload()  # the interpreter specialises code as it first runs

    def seconds(self) -> float:
        """The workload's current time in seconds. Very short runs share one measurement."""
        now = time.monotonic()
        self._runs += 1
        pause = now - self._timed_at
        least_pause = _PAUSE_SECONDS if self._runs < _MANY_RUNS else _LONG_PAUSE_SECONDS
        if pause >= least_pause:
            length = min(_SHARE * pause / self._runs, _LONGEST_SECONDS)
            until = now + length
            rounds = 0
            began = self._clock()
            while not rounds or time.monotonic() < until:
                _workload()
                rounds += 1
            self._seconds = (self._clock() - began) / rounds
            self._timed_at = time.monotonic()
            self._runs = 0
        return self._seconds
