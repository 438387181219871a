"""The metrics by which solvers are compared. Tables, figures and findings read them from here."""

from dataclasses import dataclass, field

from boardsearch.core.counters import BUILT_IN, STANDARD, Counter

# Starting and ending even an empty search takes up to 20 µs, and more for one solver than for
# another. A time of under twice that is mostly this fixed cost.
OVERHEAD_SECONDS = 4e-5
TIMER_NOTE = "Times under 40 µs are mostly the fixed cost of starting a search. "


@dataclass(frozen=True)
class Metric:
    """A quantity that runs are compared by. `name` is its column in a report section's runs."""

    name: str
    title: str = field(compare=False)  # that of time depends on the clock
    unit: str = ""  # empty if each value is shown with its own unit, such as 3 ms or 2 MB
    noun: str = ""  # as in "its lead in expansions"
    meaning: str = ""  # for the glossary
    less_is_better: bool = True
    # Whether it is an effort that a run spends as it goes. A run that was cut off would then have
    # needed more, and the efforts of several tries add up.
    spent: bool = False
    timed: bool = False  # whether it depends on the machine's speed
    floor: float = 1.0  # ratios and geometric means cannot take 0, so smaller values count as this
    resolution: float = 0.0  # a smaller value is too small to be measured well

    @property
    def is_count(self) -> bool:
        """Whether its values are integers, such as nodes or moves."""
        return self.floor == 1

    @property
    def axis_label(self) -> str:
        """The title with the unit."""
        return f"{self.title} ({self.unit})" if self.unit else self.title

    @property
    def heading(self) -> str:
        """The noun with a capital letter, for the start of a title."""
        return self.noun[0].upper() + self.noun[1:]

    @property
    def slug(self) -> str:
        """The metric's name as it is written in file names."""
        return self.name.replace("_", "-")


def metric_of(counter: Counter, column: str | None = None) -> Metric:
    """The metric of a counter. Its column has the counter's name, unless another is given."""
    words = counter.name.replace("_", " ")
    return Metric(
        column or counter.name,
        words.capitalize(),
        counter.unit,
        counter.noun or words,
        counter.meaning,
        spent=counter.spent,
    )


ITERATIONS, EXPANDED, GENERATED = map(metric_of, STANDARD)
PATH_LENGTH = Metric("path_length", "Path length", "moves", "path length", "A solution's moves.")
PATH_COST = Metric(
    "path_cost",
    "Path cost",
    "",
    "path cost",
    "The sum of the costs of a solution's moves.",
    floor=1e-6,
)
TIME = Metric(
    "time",
    "CPU time",
    "",
    "time",
    "The CPU time of the search alone, without its set-up; wall time with several threads.",
    spent=True,
    timed=True,
    floor=1e-6,
    resolution=OVERHEAD_SECONDS,
)
MEMORY = Metric(
    "memory",
    "Peak memory",
    "",
    "memory",
    "The most memory that a search added, shared tables aside. It reads 0 for a tiny run.",
    floor=1e5,
    resolution=2**21,  # the system hands out memory in pages of up to this size
)
SUCCESS = Metric(
    "success",
    "Success",
    "",
    "success",
    "The share of runs that ended solved or unsolvable. It is also called coverage.",
    less_is_better=False,
)
PAR2 = Metric(
    "par2",
    "PAR2",
    "",
    "PAR2",
    "Time, with twice the time limit charged for each run that gave no answer.",
    timed=True,
    floor=1e-6,
    resolution=OVERHEAD_SECONDS,
)

COSTS = (*map(metric_of, BUILT_IN.values()), PATH_LENGTH, PATH_COST, TIME, MEMORY)
METRICS = {metric.name: metric for metric in (*COSTS, SUCCESS)}  # beside the counters of plug-ins
STATISTICS = {"mean": "Mean", "median": "Median", "geomean": "Geometric mean"}
