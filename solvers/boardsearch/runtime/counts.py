"""Counts the steps of a compiled search, and checks its limits."""

from typing import Any

from boardsearch.core.result import BACKTRACKS, GENERATED, ITERATIONS, NOT_COUNTED
from boardsearch.jit.compiling import Kernel
from boardsearch.jit.objects import Object, in_python
from boardsearch.runtime.run import Run

_WORK_BETWEEN_CHECKS = 1_000_000  # in units of about one look-up in an array


class Counts(Object):
    """A search calls `count_iteration` for each of its steps, and `check_limits` between any two.

    About every 10 ms that calls Python, which raises if the run has reached a limit. The exception
    unwinds the compiled code, so no search has to pause and resume.
    """

    generated: int
    backtracks: int
    next_check: int  # the number of iterations at which Python is called next
    until_check: int  # how many iterations are left until then
    work: int  # since the clock was last read

    def __init__(self, **others: object) -> None:
        self.run: Run  # set by `start`
        super().__init__(generated=0, backtracks=0, next_check=0, until_check=0, work=0, **others)

    def iterations(self) -> int:
        """The number of iterations so far."""
        return self.next_check - self.until_check

    def count_iteration(self) -> None:
        """Count one step of the search."""
        self.until_check -= 1

    def check_limits(self) -> None:
        """Stop the search if it has reached a limit. A trace shows the board as it is now."""
        if self.until_check <= 0:
            self.check()

    def count_work(self, amount: int) -> None:
        """Where one iteration can be long, this keeps the time limit within it."""
        self.work += amount
        if self.work > _WORK_BETWEEN_CHECKS:
            self.check_clock()

    @in_python
    def search(self, run: Run, kernel: Kernel, *arguments: object) -> Any:
        """Call a kernel that uses these counts, on the run's clock, and return what it returns."""
        self.start(run)
        try:
            returned = run.call(run.compiled(kernel), *arguments)
        finally:
            self.publish()
        run.end_slice(full=False)
        return returned

    @in_python
    def start(self, run: Run) -> None:
        """Go on from the iterations that a run has made so far."""
        self.run = run
        self.next_check = stop = run.next_stop()
        self.until_check = stop - run.counters.item(ITERATIONS)

    @in_python
    def check(self) -> None:
        self.publish()
        self.run.end_slice(full=self.until_check <= 0)
        self.start(self.run)

    @in_python
    def check_clock(self) -> None:
        self.publish()
        self.work = 0
        self.run.check()

    @in_python
    def publish(self) -> None:
        """Copy the counts to those of the run's counters that its algorithm declares."""
        counters = self.run.counters
        counters[ITERATIONS] = self.next_check - self.until_check
        if counters[GENERATED] != NOT_COUNTED:
            counters[GENERATED] = self.generated
        if counters[BACKTRACKS] != NOT_COUNTED:
            counters[BACKTRACKS] = self.backtracks
