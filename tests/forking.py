"""Runs our commands in forks of one process that has imported their libraries.

A fresh interpreter would spend seconds on those imports, which is longer than most tests' work.
"""

import importlib
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_ENTRY_POINTS = {"boardbench": "boardbench.cli.main", "snakemake": "snakemake.cli"}
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["snakemake.cli", "seaborn", "typer", "boardbench.study"])


def run_forked(arguments, timeout, cwd=None):
    """Like `subprocess.run` with the output captured as text."""
    arguments = list(map(str, arguments))
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdout", "stderr")]
        given = (arguments, cwd or Path.cwd(), dict(os.environ), streams)
        process = _CONTEXT.Process(target=_be_command, args=given)
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        stdout, stderr = (stream.read_text() for stream in streams)
    return subprocess.CompletedProcess(arguments, process.exitcode, stdout, stderr)


def _be_command(arguments, cwd, environment, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, stream in enumerate(streams, 1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
    multiprocessing.set_start_method(None, force=True)
    sys.argv = arguments
    importlib.import_module(_ENTRY_POINTS[Path(arguments[0]).name]).main()
