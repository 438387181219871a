"""An optimum that an instance file states, and whether a path contradicts it."""

from dataclasses import dataclass
from decimal import Decimal

from boardsearch.base.notation import parse_number

_RELATIVE_ERROR = 1e-5  # published costs often have just six digits


@dataclass(frozen=True, slots=True)
class StatedOptimum:
    """What a file gives as an instance's optimum."""

    value: float
    tolerance: float = 0  # by how much the true value may differ, as the file rounds it
    counts_moves: bool = False  # if so, it says nothing of the cost where moves have costs

    def contradiction(self, cost: float) -> str:
        """What to say if the best verified path has another cost."""
        if self.counts_moves:
            return (
                f"the file gives optimal_length {self.value:.0f}, "
                f"but the shortest verified path has {cost:.0f} moves"
            )
        return (
            f"the file gives an optimal cost of {self.value:.9g}, "
            f"but the cheapest verified path costs {cost:.9g}"
        )


def stated_cost(written: object) -> StatedOptimum:
    """A cost, which is taken to be exact up to its last decimal or to five digits."""
    value = parse_number(written)
    exponent = int(Decimal(str(written).strip()).as_tuple().exponent)
    last_decimal = 10.0**exponent if exponent < 0 else 0
    return StatedOptimum(value, max(last_decimal, _RELATIVE_ERROR * value))
