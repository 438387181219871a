"""What the audit of a heuristic found, and what follows from it for the runs and the report."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

import msgspec

from boardsearch.search.defining.drawing import Shape


class AuditOutcome(StrEnum):
    """An audit's result, as a ranking shows it."""

    ADMISSIBLE = "admissible"
    PASSED_A_SAMPLE = "passed a sample"
    OVERESTIMATES = "overestimates"
    INCONSISTENT = "inconsistent"  # though it claims to be consistent
    WRONG_FOR_SOME_GOAL = "wrong for some goal"  # though it claims `any_goal`
    CUT_SHORT = "cut short"
    ERROR = "error"


@dataclass(frozen=True)
class AuditScope:
    """The states of one size on which a heuristic was tested."""

    problem: str
    heuristic: str
    size: str
    states: int
    exhaustive: bool


@dataclass(frozen=True)
class Picture:
    """A state, drawn. It is stored with the results, so that a report needs no plug-in."""

    caption: str
    shapes: list[Shape]
    backdrop: str | None  # a PNG in base 64


@dataclass(frozen=True)
class Counterexample:
    """Why a heuristic lacks a property, in words and in pictures."""

    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass
class AuditResult:
    """What a heuristic claims, and what its audit found."""

    claims_admissible: bool
    claims_consistent: bool
    is_of_plugin: bool  # whether the heuristic is a user's
    overestimate: Counterexample | None = None
    inconsistency: Counterexample | None = None
    other_goal: str | None = None  # why its claim of `any_goal` is false
    error: str | None = None  # how the heuristic failed during the audit
    cut_short: str | None = None  # which limit ended the audit
    scopes: list[AuditScope] = field(default_factory=list)

    @property
    def outcome(self) -> AuditOutcome:
        """The gravest finding."""
        if self.overestimate:
            return AuditOutcome.OVERESTIMATES
        if self.error:
            return AuditOutcome.ERROR
        if self.cut_short:
            return AuditOutcome.CUT_SHORT
        if self.inconsistency and self.claims_consistent:
            return AuditOutcome.INCONSISTENT
        if self.other_goal:
            return AuditOutcome.WRONG_FOR_SOME_GOAL
        if all(scope.exhaustive for scope in self.scopes):
            return AuditOutcome.ADMISSIBLE
        return AuditOutcome.PASSED_A_SAMPLE

    @property
    def found_admissible(self) -> bool:
        """Whether the audit ran to its end, and met no overestimate."""
        return not (self.overestimate or self.error or self.cut_short)

    def withholds_bound(self, needs_consistency: bool, backward: bool) -> bool:
        """Whether a solver's bound depends on a claim that was refuted or could not be tested."""
        if not self.claims_admissible:
            return False
        if not self.found_admissible:
            return True
        if self.inconsistency and needs_consistency:
            return True
        return bool(self.other_goal) and backward

    def alerts(self, name: str) -> list[str]:
        """What the top of the report says about the claims of the heuristic of this name."""
        if not self.claims_admissible:
            return []
        no_claim = "Its runs do not claim optimality."
        faults = []
        if self.overestimate:
            text = self.overestimate.text
            faults.append(f"is declared admissible, but is not: {text}. {no_claim}")
        elif self.error:
            faults.append(f"could not be audited: {self.error}. {no_claim}")
        elif self.cut_short:
            faults.append(
                f"is not confirmed, as its audit was cut short: {self.cut_short}. {no_claim}"
            )
        else:
            if self.inconsistency and self.claims_consistent:
                faults.append(
                    f"is declared consistent, but is not: {self.inconsistency.text}. "
                    "Algorithms that need consistency do not claim optimality or a bound with it."
                )
            if self.other_goal:
                faults.append(
                    f"is declared right for any goal, but is not: {self.other_goal}. "
                    "Searches from both ends do not claim optimality or a bound with it."
                )
        return [f"The heuristic {name} {fault}" for fault in faults]


def read_verdict(path: Path) -> AuditResult:
    """The verdict that an audit job wrote."""
    return msgspec.json.decode(path.read_bytes(), type=AuditResult)
