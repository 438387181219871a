"""Where things are in a results folder."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    """What is published is at the top. `work/` holds every job ever run here, by its hash."""

    root: Path

    @property
    def runs(self) -> Path:
        return self.root / "runs.parquet"

    @property
    def instances(self) -> Path:
        return self.root / "instances.parquet"

    @property
    def page(self) -> Path:
        return self.root / "report" / "index.html"

    @property
    def manifests(self) -> tuple[Path, ...]:
        """Lists the published files that boardbench wrote. 0.1.0 kept the list at the second."""
        return self.root / ".published.json", self.root / "work" / "published.json"

    @property
    def findings(self) -> Path:
        """The report's findings and alerts, for the terminal."""
        return self.root / "work" / "findings.json"

    @property
    def report_status(self) -> Path:
        """While the report is being written: in words, how far it is."""
        return self.root / "work" / "report-status.txt"

    @property
    def earlier(self) -> "Layout":
        """For stored results that a partial run replaces."""
        return Layout(self.root / "work" / "earlier")

    @property
    def gallery(self) -> Path:
        """Figures with their captions, for `snakemake --report`."""
        return self.root / "work" / "gallery"

    @property
    def shards(self) -> Path:
        return self.root / "work" / "instances"

    def shard(self, name: str) -> Path:
        return self.shards / f"{name}.parquet"

    def table_marker(self, name: str) -> Path:
        return self.root / "work" / "tables" / f"{name}.built"

    def audit(self, name: str) -> Path:
        return self.root / "work" / "audits" / f"{name}.json"

    def job(self, name: str) -> Path:
        return self.root / "work" / "runs" / f"{name}.parquet"

    def journal(self, name: str) -> Path:
        return self.root / "work" / "journals" / f"{name}.jsonl"

    def log(self, name: str) -> Path:
        return self.root / "work" / "logs" / f"{name}.log"

    def solutions(self, job: str, run: int) -> Path:
        return self.root / "solutions" / f"{job}-{run + 1}.txt"
