"""Placements and undos, worked out by comparing the board after each single step of a kernel."""

from collections.abc import Callable, Mapping, Sequence

from boardsearch.base.notation import Square

Facts = Mapping[str, int]  # such as a local search's conflicts
Summary = Callable[[], Facts]


class EventLimit:
    """Counts the events of a trace, and ends the trace after `most` of them."""

    def __init__(self, most: float) -> None:
        self.following = False  # whether the search must pause after each step
        self.events = 0
        self.cut_short = False  # whether there were more than `most` events
        self._most = most

    def has_room(self) -> bool:
        """Whether one more event is allowed. If so it is counted, and if not the trace ends."""
        if self.events >= self._most:
            self.following = False
            self.cut_short = True
            return False
        self.events += 1
        return True


class Tracer(EventLimit):
    """Reports each event as ("place" or "undo", square, pieces on the board after it)."""

    def __init__(
        self,
        report: Callable[[str, Square, int], None],
        most: float,
        report_facts: Callable[[Facts], None] | None = None,
    ) -> None:
        super().__init__(most)
        self._report = report
        self._report_facts = report_facts
        self._seen: Sequence[Square] = ()

    def follow(self, pieces: Callable[[], Sequence[Square]], summary: Summary | None) -> None:
        """Start tracing a search.

        With a `summary`, a step may move any pieces, and the summary is reported after the step.
        Without one, the search must remove its pieces last in, first out.
        """
        self._pieces = pieces
        self._summary = summary
        self.following = not self.cut_short
        self.poll(stepped=False)

    def poll(self, stepped: bool) -> None:
        """Report the pieces placed and removed since the last call."""
        before = self._seen
        now = self._pieces()
        self._seen = now
        if self._summary:
            removed = sorted(set(before) - set(now))
            added = sorted(set(now) - set(before))
        else:
            # Every step places a piece, even if it is on the square that was just vacated.
            earlier_pieces = len(now) - 1 if stepped else len(now)
            most_kept = min(len(before), earlier_pieces)
            kept = 0
            while kept < most_kept and before[kept] == now[kept]:
                kept += 1
            removed = list(reversed(before[kept:]))
            added = list(now[kept:])
        count = len(before)
        for action, change, squares in (("undo", -1, removed), ("place", 1, added)):
            for square in squares:
                if not self.has_room():
                    return
                count += change
                self._report(action, square, count)
        if self._summary and (removed or added):
            self.note(self._summary())

    def note(self, facts: Facts) -> None:
        """Report facts on the search's progress, such as its number of conflicts."""
        if self._report_facts and self.has_room():
            self._report_facts(facts)
