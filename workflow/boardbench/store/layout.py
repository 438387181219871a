"""Where things are in a results folder."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    """Paths in a results folder. Published files are at the top; `work/` has the rest."""

    root: Path

    @property
    def runs(self) -> Path:
        return self.root / "runs.parquet"

    @property
    def instances(self) -> Path:
        return self.root / "instances.parquet"

    @property
    def timings(self) -> Path:
        return self.root / "timings.parquet"

    @property
    def result_files(self) -> tuple[Path, ...]:
        """The files that a report is drawn from. Older results have no timings."""
        return self.runs, self.instances, self.timings

    @property
    def page(self) -> Path:
        return self.root / "report" / "index.html"

    @property
    def report_folders(self) -> tuple[Path, ...]:
        """The folders that a report is written to."""
        return self.root / "figures", self.root / "tables", self.page.parent

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def manifests(self) -> tuple[Path, ...]:
        """Two copies of the list of what boardbench published, so that either may be lost."""
        return self.root / ".published.json", self.work / "published.json"

    @property
    def findings(self) -> Path:
        """The report's findings and alerts, for the terminal."""
        return self.work / "findings.json"

    @property
    def report_status(self) -> Path:
        """A text file that describes progress while the report is being written."""
        return self.work / "report-status.txt"

    @property
    def backups(self) -> Path:
        """The folder of backups: one for each set of result files that `work/` could not remake.

        It is not within `work/`, which users delete to start afresh.
        """
        return self.root / "earlier"

    @property
    def gallery(self) -> Path:
        """Figures with their captions, for `snakemake --report`."""
        return self.work / "gallery"

    @property
    def shards(self) -> Path:
        return self.work / "instances"

    def shard(self, name: str) -> Path:
        return self.shards / f"{name}.parquet"

    def audit(self, name: str) -> Path:
        return self.work / "audits" / f"{name}.json"

    def receipt(self, name: str) -> Path:
        return self.work / "receipts" / f"{name}.json"

    def stored_runs(self, runs_folder: str) -> Path:
        """The folder of one solver's runs on one size."""
        return self.work / "runs" / runs_folder

    @property
    def stored_timings(self) -> Path:
        """The folder with a file for each job that timed solvers in turns."""
        return self.work / "timings"

    def journal(self, runs_folder: str, job: str) -> Path:
        return self.stored_runs(runs_folder) / f"{job}.jsonl"

    def lock(self, name: str) -> Path:
        return self.work / "locks" / name

    def log(self, name: str) -> Path:
        return self.work / "logs" / f"{name}.log"

    @property
    def solutions_folder(self) -> Path:
        return self.root / "solutions"

    def solutions(self, name: str) -> Path:
        return self.solutions_folder / f"{name}.txt"
