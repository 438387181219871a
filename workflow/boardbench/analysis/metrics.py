"""The quantities that are compared. Each is declared once; tables and figures follow."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    """A column of a section's runs."""

    name: str
    title: str
    unit: str = ""
    less_is_better: bool = True
    # Ratios and geometric means cannot take 0, so smaller values count as this.
    floor: float = 1.0

    @property
    def axis_label(self) -> str:
        """The title with the unit."""
        return f"{self.title} ({self.unit})" if self.unit else self.title


ITERATIONS = Metric("iterations", "Iterations", "steps")
GENERATED = Metric("generated", "Generated", "nodes")
PATH_LENGTH = Metric("path_length", "Path length", "moves")
TIME = Metric("time", "Time", "s", floor=1e-6)
# Time, with twice the limit charged for each run that gave no answer.
PAR2 = Metric("par2", "PAR2", "s", floor=1e-6)

COSTS = (ITERATIONS, GENERATED, PATH_LENGTH, TIME)

# Starting and ending even an empty search takes some tens of microseconds.
OVERHEAD_SECONDS = 2e-4
TIMER_NOTE = "Times under 0.2 ms are mostly the fixed cost of starting a search. "
