"""Placements and undos, worked out by comparing the board after each single step of a kernel."""

from collections.abc import Callable, Sequence

from boardsearch.core.notation import Square


class Tracer:
    """Reports each event as ("place" or "undo", square, pieces on the board after it)."""

    def __init__(self, report: Callable[[str, Square, int], None], most: float) -> None:
        self.following = False
        self.events = 0
        self.cut_short = False
        self._report = report
        self._most = most
        self._seen: Sequence[Square] = ()

    def follow(self, pieces: Callable[[], Sequence[Square]], stacked: bool) -> None:
        """Start tracing a search. If `stacked`, pieces are removed last in, first out."""
        self._pieces, self._stacked = pieces, stacked
        self.following = not self.cut_short
        self.poll(stepped=False)

    def poll(self, stepped: bool) -> None:
        """Report the pieces placed and removed since the last call."""
        before, now = self._seen, self._pieces()
        self._seen = now
        if self._stacked:
            # Every step places a piece, even if it is on the square that was just vacated.
            kept, common = 0, min(len(before), len(now) - stepped)
            while kept < common and before[kept] == now[kept]:
                kept += 1
            removed, added = list(reversed(before[kept:])), now[kept:]
        else:
            removed, added = sorted(set(before) - set(now)), sorted(set(now) - set(before))
        count = len(before)
        for action, change, squares in (("undo", -1, removed), ("place", 1, added)):
            for square in squares:
                if self.events >= self._most:
                    self.following, self.cut_short = False, True
                    return
                self.events += 1
                count += change
                self._report(action, square, count)
