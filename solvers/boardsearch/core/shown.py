"""The result that `solve` returns, which shows itself in a notebook."""

from boardsearch.base.notation import format_bytes
from boardsearch.core import markup
from boardsearch.core.components import Instance
from boardsearch.core.displayed import notebook_of, short_repr
from boardsearch.core.result import ANSWERED, Result, Status

_IN_REPR = ("detail", "path_length", "solution_count", "solution", "expanded", "verified")


class ShownResult(Result):
    """A result that remembers its instance and its solver. A copy from `_replace` does not."""

    _instance: Instance | None = None
    _solver: str | None = None

    @classmethod
    def of(cls, result: Result, instance: Instance, solver: str) -> "ShownResult":
        """The result of running the solver with this label on an instance."""
        shown = cls(*result)
        shown._instance = instance
        shown._solver = solver
        return shown

    def __repr__(self) -> str:
        values: dict[str, object] = {"status": str(self.status)}
        for name in _IN_REPR:
            if getattr(self, name) is not None:
                values[name] = getattr(self, name)
        if self.path_cost not in (None, self.path_length):
            values["path_cost"] = self.path_cost
        return short_repr("Result", values).removesuffix(")") + ", …)"

    def _repr_html_(self) -> str:
        parts = [markup.table(self._facts().items())]
        if self._instance is not None:
            solution = self.solution if self.status is Status.SOLVED else None
            parts.insert(0, notebook_of(self._instance).figures(self._instance, solution))
        return str(markup.without_maths(markup.side_by_side(parts)))

    def _facts(self) -> dict[str, str]:
        """The fields that have a value, as text, by their names."""
        facts = {"solver": self._solver, "status": str(self.status), "detail": self.detail}
        if self.status in ANSWERED:
            facts["verified"] = "yes" if self.verified else "no"
        if self.status is Status.SOLVED and self.claims_optimal is not None:
            facts["claims_optimal"] = "yes" if self.claims_optimal else "no"
        numbers = {
            "path_length": self.path_length,
            "path_cost": None if self.path_cost == self.path_length else self.path_cost,
            "solution_count": self.solution_count,
            "distinct_count": self.distinct_count,
            **self.counts(),
            "initial_estimate": self.initial_estimate,
        }
        for name, number in numbers.items():
            if number is not None:
                facts[name] = f"{number:,.9g}" if isinstance(number, float) else f"{number:,}"
        facts["cpu_seconds"] = f"{self.cpu_seconds:.3g}"
        facts["peak_memory_bytes"] = format_bytes(self.peak_memory_bytes)
        return {name: text for name, text in facts.items() if text}
