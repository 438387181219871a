"""What an audit job found, and what follows from it for the runs and the report."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from boardbench.planning.plan import RunJob
from boardbench.store.descriptions import AuditScope


@dataclass
class AuditResult:
    """What an audit job found. Each text says why a claim is false, or is None if not refuted."""

    counterexample: str | None = None
    inconsistency: str | None = None
    other_goal: str | None = None
    failure: str | None = None  # why the heuristic could not be audited
    scopes: list[AuditScope] = field(default_factory=list)

    def refutes(self, job: RunJob) -> bool:
        """Whether a job's bound depends on a claim that was refuted or could not be tested."""
        if self.counterexample or self.failure:
            return True
        if self.inconsistency and job.needs_consistency:
            return True
        return bool(self.other_goal) and job.backward

    def alerts(self, name: str) -> list[str]:
        """What the report says about the heuristic of this name."""
        no_claim = "Its runs do not claim optimality."
        faults = []
        if self.counterexample:
            faults.append(f"is declared admissible, but is not: {self.counterexample}. {no_claim}")
        elif self.failure:
            faults.append(f"could not be audited: {self.failure}. {no_claim}")
        else:
            if self.inconsistency:
                faults.append(
                    f"is declared consistent, but is not: {self.inconsistency}. "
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
