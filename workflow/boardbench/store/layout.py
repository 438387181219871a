"""Where things are in a results folder."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    """Paths in a results folder. Published files are at the top; `work/` caches jobs by hash."""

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
        """The files that list what boardbench published. Version 0.1.0 used the second."""
        return self.root / ".published.json", self.root / "work" / "published.json"

    @property
    def findings(self) -> Path:
        """The report's findings and alerts, for the terminal."""
        return self.root / "work" / "findings.json"

    @property
    def report_status(self) -> Path:
        """A text file that describes progress while the report is being written."""
        return self.root / "work" / "report-status.txt"

    @property
    def earlier(self) -> "Layout":
        """Where stored results are backed up before a partial run replaces them."""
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
