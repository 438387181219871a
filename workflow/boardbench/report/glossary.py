"""Explains each solver, metric and status of a report, from their declarations."""

from boardbench.metrics import COSTS, PAR2, SUCCESS, Metric
from boardbench.presentation.naming import setting, settings_of
from boardbench.presentation.section import Section
from boardsearch.core.result import STATUS_MEANINGS

_TAGS = {
    "[Python]": "It ran as plain Python and not as compiled code, so its times are not those of "
    "the idea alone.",
    "[unverified]": "It gave costs without their paths. They agree with the other runs, but no "
    "verifier could check them.",
    "[failed audit]": "The audit refuted a claim of its heuristic, or ended in an error. Its paths "
    "need not be the shortest, so it is not ranked.",
    "[inadmissible]": "Its heuristic overestimates, and does not claim otherwise. It is ranked, "
    "but its paths need not be the shortest.",
    "[audit cut short]": "Its heuristic is declared admissible, but the audit reached a limit and "
    "confirms nothing. It is ranked as one that makes no claim.",
}


class Glossary:
    """The report's terms and their explanations. A solver is keyed by name, problem and label."""

    def __init__(self) -> None:
        self.solvers: dict[tuple[str, str, str], str] = {}
        self.parameters: dict[str, str] = {}
        self.marks: dict[str, str] = {}
        self._metrics: dict[Metric, None] = {}
        self._statuses = set[str]()

    def add(self, section: Section) -> None:
        """Add the solvers, parameters, metrics and statuses that appear in a section."""
        for key, info in section.solvers.items():
            sentences = list(info.descriptions) or ["It came from a plug-in."]
            settings = [f"{name} {setting(value)}" for name, value in settings_of(info).items()]
            if settings:
                sentences.append(f"Settings: {', '.join(settings)}.")
            self.solvers[section.names[key], info.problem, info.label] = " ".join(sentences)
            for name, text in info.meanings.items():
                if name not in info.idle:
                    self.parameters[name] = f"{text}."
            self.marks |= {tag: text for tag, text in _TAGS.items() if tag in section.tags(key)}
        self._metrics |= dict.fromkeys(section.metrics)
        self._statuses.update(section.runs.status.unique())

    @property
    def metrics(self) -> dict[str, str]:
        """The meaning of each metric used, in the order of declaration."""
        built_in = [metric for metric in COSTS if metric in self._metrics]
        ordered = dict.fromkeys([*built_in, *self._metrics, SUCCESS, PAR2])
        return {metric.title: metric.meaning for metric in ordered}

    @property
    def statuses(self) -> dict[str, str]:
        """The meaning of each status that occurred, in the order of declaration."""
        return {
            s.replace("_", " "): text for s, text in STATUS_MEANINGS.items() if s in self._statuses
        }
