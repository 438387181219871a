"""Every use of Snakemake's inner state, each with the reason why no public interface will do.

pyproject.toml pins Snakemake's minor version for this module's sake. In tests/workflow/,
test_cluster.py tests what concerns clusters and caps, and test_snakemake_internals.py the rest.
"""

import logging
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.common.configfile import load_configfile
from snakemake.io import ancient
from snakemake.settings import types as settings_types

from boardbench.config.source import read_source
from boardsearch.base.errors import InputError

_LOGGER = "snakemake.logging"


class DueJob(NamedTuple):
    """A job that Snakemake is about to run."""

    number: int
    rule: str
    id: str  # its wildcard, or "" if it has none


class Workflow:
    """The `workflow` object of a Snakefile.

    Snakemake learns its executor, and what to force, only after it has read the Snakefile. The
    members from `is_local` on must therefore not be used while the Snakefile is being read.
    """

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.is_main_process: bool = workflow.is_main_process  # and not a job on a cluster
        self.is_dry_run: bool = workflow.output_settings.dryrun
        self.snakefile = Path(workflow.main_snakefile)
        # Snakemake offers only the merged config, which has lost the files' lines and spellings.
        self.config: Mapping[str, Any] = workflow.config
        self.config_files = [Path(file) for file in workflow.overwrite_configfiles or ()]
        self.overrides: Mapping[str, Any] = workflow.config_settings.config
        self.overrides_as_written: Sequence[str] = workflow.config_settings.config_args

    def pass_to_cluster_jobs(self, key: str, value: object) -> None:
        """Add a `--config` key. A cluster job reads the Snakefile anew, and gets no other state."""
        settings = self._workflow.config_settings
        settings.config_args = [*settings.config_args, f"{key}={value}"]

    def resource_cap(self, name: str) -> float | None:
        """The cap that `--resources` or `set_resource_cap` has set on a resource, if any."""
        resources = self._workflow.global_resources
        return resources[name].value if name in resources else None

    def set_resource_cap(self, name: str, value: int) -> None:
        """Set a cap as `--resources` does. A profile cannot, as the cap depends on the machine."""
        self._workflow.register_resource(name, value)

    def after_deleting_output(self, action: Callable[[], None]) -> None:
        """Call a function after `--delete-all-output`, for which Snakemake has no hook."""
        usual = self._workflow.delete_output

        def delete_output(only_temp: bool, dryrun: bool) -> None:
            usual(only_temp=only_temp, dryrun=dryrun)
            if not only_temp and not dryrun:
                action()

        self._workflow.delete_output = delete_output

    def when_idle(self, action: Callable[[], None]) -> None:
        """Call a function if there is nothing to do. Snakemake then has no hook and no event."""

        class Handler(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                if record.msg == NOTHING_TO_BE_DONE_MSG:
                    action()

        logging.getLogger(_LOGGER).addHandler(Handler())

    @property
    def is_local(self) -> bool:
        """Whether the jobs run on this machine."""
        return bool(self._workflow.local_exec)

    @property
    def runs_jobs(self) -> bool:
        """False under `--dry-run`, `--touch`, `--dag`, `--summary` and the like."""
        workflow = self._workflow
        return bool(workflow.executor_plugin and not workflow.dryrun and not workflow.touch)

    @property
    def cores(self) -> int | None:
        """The value of `--cores`."""
        cores: int | None = self._workflow.resource_settings.cores
        return cores

    @property
    def has_own_log_level(self) -> bool:
        """Whether the user has asked Snakemake for more or less output than usual."""
        settings = self._workflow.output_settings
        return bool(settings.verbose or settings.printshellcmds or settings.quiet)

    def lift_resource_cap(self, name: str) -> None:
        """Undo `set_resource_cap`, also in the scheduler, which enforces its own copy of a cap."""
        self._workflow.register_resource(name, sys.maxsize)
        if self._workflow.scheduler:
            self._workflow.scheduler.global_resources[name] = sys.maxsize

    def is_forced_by_user(self, rule: str) -> bool:
        """Whether `--forceall` or `--forcerun` forces a rule. Snakemake does not tell the jobs."""
        asked = self._workflow.dag_settings
        return bool(asked and (asked.forceall or rule in asked.forcerun))

    def inputs_for(self, rule: str, files: Sequence[str], is_due: bool) -> list[str]:
        """The inputs of a rule whose outputs have fixed names, such that it runs only when due.

        A due rule is forced. Snakemake's other triggers need dates, or else the metadata that a
        copied study lacks. This method must be called from the rule's input function.
        """
        if not is_due:
            return without_dates(files)
        self._workflow.dag.forcerules.add(self._workflow.get_rule(rule))
        return list(files)

    def due_jobs(self) -> list[DueJob]:
        """The jobs that will run. Snakemake does not pass them to `onstart`."""
        return [
            DueJob(job.jobid, job.name, job.wildcards.get("id", ""))
            for job in self._workflow.dag.needrun_jobs()
        ]


def explain_config_files() -> None:
    """Have boardbench read any `--configfile` that Snakemake cannot, and say where its fault is.

    Snakemake reads that file before the Snakefile, and its error names no line. It has no hook for
    this, but it runs the Python in a profile earlier still, so the default profile calls this.
    """

    def load(file: Path) -> Any:
        try:
            return load_configfile(file)
        except Exception:  # its YAML library raises many kinds, even ValueError for a wrong date
            try:
                return read_source([Path(file)]).values
            except InputError as error:
                print(f"Error in the config: {error}", file=sys.stderr)
                sys.exit(2)

    settings_types.load_configfile = load


def without_dates(files: Sequence[str]) -> list[str]:
    """Inputs that must exist, but that never make a job run."""
    return [ancient(file) for file in files]


def console_handlers() -> list[logging.Handler]:
    """The handlers that print Snakemake's log on the terminal.

    A logger plug-in could replace them, but only for a study whose own profile names the plug-in.
    """
    handlers = logging.getLogger(_LOGGER).handlers
    return [handler for handler in handlers if handler.name == "DefaultStreamHandler"]
