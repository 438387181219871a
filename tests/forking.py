"""Runs our commands in forks of one process that has imported their libraries.

A fresh interpreter would spend seconds on those imports, which is longer than most tests' work.
The tests that use `subprocess` still start Snakemake and its launcher as a user does.
"""

import importlib
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from boardbench import steps
from boardbench.launcher import server

_ENTRY_POINTS = {"boardbench": "boardbench.cli.main", "snakemake": "snakemake.cli"}
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.warm_process"])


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
    program = Path(arguments[0]).name
    if program == "snakemake":
        server.subprocess = SimpleNamespace(Popen=_ForkedLauncher().start, PIPE=None)
    importlib.import_module(_ENTRY_POINTS[program]).main()


class _ForkedLauncher:
    """Takes the place of the launcher's `Popen`. It is forked before any plug-in is loaded."""

    def __init__(self):
        self._socket, theirs = socket.socketpair()
        self._pid = os.fork()
        if self._pid == 0:
            self._socket.close()
            try:
                self._serve(theirs)
            finally:
                os._exit(0)
        theirs.close()

    @staticmethod
    def _serve(connection):
        message, descriptors, *_ = socket.recv_fds(connection, 10_000, 1)
        if descriptors:
            folder, *rules = message.decode().split("\n")
            os.chdir(folder)
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            sys.stdin = connection.makefile()
            steps.main("launcher", str(descriptors[0]), *rules)

    def start(self, command, stdin, pass_fds):
        rules = command[command.index("launcher") + 2 :]
        socket.send_fds(self._socket, ["\n".join([str(Path.cwd()), *rules]).encode()], pass_fds)
        return self

    def communicate(self):
        self._socket.close()
        os.waitpid(self._pid, 0)
