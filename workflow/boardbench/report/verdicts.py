"""An experiment's verdicts group by group, with the words that findings use for them."""

from collections.abc import Sequence
from typing import TypeVar

from boardbench.analysis import ranking, summary
from boardbench.analysis.inference import FEWEST_PAIRS
from boardbench.presentation.escaping import one_line
from boardbench.presentation.section import MOST_GROUPS_TESTED, Section
from boardbench.report.places import Places

Item = TypeVar("Item")

# These two markers enclose each solver's name in a sentence, so that a page can highlight the name.
NAME_START = "\x02"
NAME_END = "\x03"

MOST_QUOTED = 6  # items in one sentence


class GroupVerdicts:
    """The verdict for each group of an experiment, or for each size if groups are too many."""

    def __init__(self, section: Section) -> None:
        self.section = section
        self.metric = section.rank_by
        self.by = section.by
        if section.reduced(*self.by).group.nunique() > MOST_GROUPS_TESTED:
            self.by = ["size"] if section.runs["size"].nunique() <= MOST_GROUPS_TESTED else []
        self.reduced = section.reduced(*self.by)
        self.names = {key: marked(name) for key, name in section.names.items()}
        self.places = Places(self.reduced, self.by)
        self.verdicts = section.verdicts(self.metric, *self.by)
        self.contests = section.contests(*self.by)
        self.coverage = summary.coverage(self.reduced, self.by)
        self.instance_counts = self.coverage.groupby("group").instances.max()
        # The groups with too few instances for a test.
        self.few = set(self.instance_counts.index[self.instance_counts < FEWEST_PAIRS])
        trivial = self.reduced.groupby("group").trivial.all()
        self.unsearched = set(trivial.index[trivial])  # the groups with nothing to search
        self.trades = {
            group: ranking.trade_off(contest, self.verdicts[group], self.metric)
            for group, contest in self.contests.items()
        }

    def at(self, *groups: int) -> str:
        """A phrase that names these groups, such as " at 4x4"."""
        return self.places.at(groups)

    def at_last(self, groups: Sequence[int]) -> str:
        """A phrase that names the last of these groups; empty if there is only one to name."""
        return self.at(groups[-1]) if len(groups) > 1 else ""


def marked(name: str) -> str:
    """A solver's name between the markers that let a page highlight it."""
    return NAME_START + one_line(name) + NAME_END


def quoted(items: list[Item], most: int = MOST_QUOTED) -> list[Item]:
    """The items that a sentence quotes: all, or just the first and last if there are too many."""
    return items if len(items) <= most else [items[0], items[-1]]


def capitalised(sentence: str) -> str:
    """Capitalise a sentence. A leading solver name is unchanged, as its marker comes first."""
    sentence = sentence.strip()
    return sentence[0].upper() + sentence[1:]
