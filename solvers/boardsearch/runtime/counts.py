"""Counts the steps of a compiled search, and checks its limits."""

from typing import Any, NoReturn

import numpy as np

from boardsearch.core.result import GENERATED, ITERATIONS, NOT_COUNTED
from boardsearch.jit.compiling import Array, Kernel, unsigned
from boardsearch.jit.names import Name
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.runtime.run import Run

_WORK_BETWEEN_CHECKS = 1_000_000  # in units of about one look-up in an array
_NO_COUNTERS = np.zeros(1, np.int64)


class Counts(Object):
    """A search calls `count_iteration` for each of its steps, and `check_limits` between any two.

    About every 10 ms that calls Python, which raises if the run has reached a limit. The exception
    unwinds the compiled code, so no search has to pause and resume.
    """

    generated: int
    next_check: int  # the number of iterations at which Python is called next
    until_check: int  # how many iterations are left until then
    work: int  # since the clock was last read
    # The meter's arrays for the named counters. Counting there leaves a value even in a killed run.
    named: Fixed[Array]
    name_numbers: Fixed[Array]

    def __init__(self, **others: object) -> None:
        self.run: Run  # set by `start`
        super().__init__(
            generated=0,
            next_check=0,
            until_check=0,
            work=0,
            named=_NO_COUNTERS,
            name_numbers=_NO_COUNTERS,
            **others,
        )

    def iterations(self) -> int:
        """The number of iterations so far."""
        return self.next_check - self.until_check

    def count_iteration(self) -> None:
        """Count one step of the search."""
        self.until_check -= 1

    def count(self, name: Name, amount: int = 1) -> None:
        """Add to one of the algorithm's named counters."""
        if amount < 0:
            self.refuse_amount(amount)
        self.named[self.place_of(name)] += amount

    def peak(self, name: Name, value: int) -> None:
        """Raise one of the algorithm's named counters to a value, if that is greater."""
        place = self.place_of(name)
        self.named[place] = max(self.named[place], value)

    def place_of(self, name: Name) -> int:
        place = 0
        while self.name_numbers[unsigned(place)] != name:
            if self.name_numbers[unsigned(place)] == 0:
                self.refuse_name()
            place += 1
        return unsigned(place)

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
        if self.named is not run.meter.named:
            self.named = run.meter.named
            self.name_numbers = run.meter.name_numbers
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

    @in_python
    def refuse_name(self) -> NoReturn:
        raise ValueError("this counter is not declared; add its name to the algorithm's `counters`")

    @in_python
    def refuse_amount(self, amount: int) -> NoReturn:
        raise ValueError(f"a counter only rises, so {amount} cannot be added to it")
