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
    def manifest(self) -> Path:
        """Lists the figures, tables and report files that boardbench wrote."""
        return self.root / "work" / "published.json"

    @property
    def findings(self) -> Path:
        """Each experiment's answer on a line, for the terminal."""
        return self.root / "work" / "findings.txt"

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
