"""The quantities that are compared. Each is declared once; tables, figures and findings follow."""

from dataclasses import dataclass

# Starting and ending even an empty search takes up to 0.1 ms, and more for one solver than for
# another. A difference of under twice that is mostly this fixed cost.
OVERHEAD_SECONDS = 2e-4
TIMER_NOTE = "Times under 0.2 ms are mostly the fixed cost of starting a search. "


@dataclass(frozen=True)
class Metric:
    """A column of a section's runs."""

    name: str
    title: str
    unit: str = ""
    noun: str = ""  # as in "its lead in expansions"
    less_is_better: bool = True
    # Whether it is an effort that a run spends as it goes. A run that was cut off would then have
    # needed more, and the efforts of several tries add up.
    spent: bool = False
    timed: bool = False  # whether it depends on the machine's speed
    floor: float = 1.0  # ratios and geometric means cannot take 0, so smaller values count as this
    resolution: float = 0.0  # a difference up to this may come from the measuring alone

    @property
    def axis_label(self) -> str:
        """The title with the unit."""
        return f"{self.title} ({self.unit})" if self.unit else self.title

    @property
    def slug(self) -> str:
        """Its part of a file's name."""
        return self.name.replace("_", "-")


ITERATIONS = Metric("iterations", "Iterations", "steps", "iterations", spent=True)
EXPANDED = Metric("expanded", "Expanded", "nodes", "expansions", spent=True)
GENERATED = Metric("generated", "Generated", "nodes", "generated nodes", spent=True)
BACKTRACKS = Metric("backtracks", "Backtracks", "", "backtracks", spent=True)
PATH_LENGTH = Metric("path_length", "Path length", "moves", "path length")
TIME = Metric(
    "time", "Time", "s", "time", spent=True, timed=True, floor=1e-6, resolution=OVERHEAD_SECONDS
)
# The system hands out memory in pages of up to 2 MiB, and the gauge reads 0 for a tiny run.
MEMORY = Metric("memory", "Peak memory", "bytes", "memory", floor=1e5, resolution=2**21)
# The share of an instance's repetitions that gave an answer.
SUCCESS = Metric("success", "Success", "", "success", less_is_better=False)
# Time, with twice the limit charged for each run that gave no answer.
PAR2 = Metric("par2", "PAR2", "s", "PAR2", timed=True, floor=1e-6, resolution=OVERHEAD_SECONDS)

COSTS = (ITERATIONS, EXPANDED, GENERATED, BACKTRACKS, PATH_LENGTH, TIME, MEMORY)
METRICS = {metric.name: metric for metric in (*COSTS, SUCCESS)}  # those that a config can name
