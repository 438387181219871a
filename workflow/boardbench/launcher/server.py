"""The process from which local jobs are forked."""

import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from boardbench.launcher.client import address_of


@contextmanager
def launching(*arguments: str) -> Iterator[None]:
    """Keep a launcher for the jobs that this process starts. It gets its socket and `arguments`."""
    (address := Path(address_of(os.getpid()))).unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(str(address))
            address.chmod(0o600)
            listener.listen(socket.SOMAXCONN)
        except OSError:  # some file systems hold no sockets
            launcher = None
        else:
            command = [sys.executable, "-P", "-m", "boardbench.steps", "launcher"]
            command += [str(listener.fileno()), *arguments]
            launcher = subprocess.Popen(
                command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]
            )
    yield
    address.unlink(missing_ok=True)
    if launcher:
        launcher.communicate()


def serve(
    listening: int, before: Callable[..., None], run: Callable[..., int], after: Callable[..., None]
) -> None:
    """Fork a process for each job, until the workflow closes our standard input or dies.

    Each function gets the job's arguments. `before` and `after` are called here, around the fork.
    """
    with socket.socket(fileno=listening) as listener:
        while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
            # A command may be killed before it has said anything.
            with listener.accept()[0] as connection, suppress(EOFError, ConnectionError):
                streams = socket.recv_fds(connection, 1, 3)[1]
                with connection.makefile("rb") as request:
                    arguments, environment = marshal.load(request)
                with suppress(Exception):  # the job will meet the same fault, and report it
                    before(*arguments)
                if os.fork() == 0:
                    listener.close()
                    os.environ.clear()
                    os.environ.update(environment)
                    _be_job(connection, streams, lambda: run(*arguments))  # noqa: B023
                for stream in streams:
                    os.close(stream)
                after(*arguments)
            _reap(os.WNOHANG)
    _reap(0)


def _be_job(connection: socket.socket, streams: Sequence[int], run: Callable[[], int]) -> NoReturn:
    def die_with_command() -> None:
        with suppress(OSError):
            connection.recv(1)
        os.kill(os.getpid(), signal.SIGKILL)

    status = 1
    try:
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        threading.Thread(target=die_with_command, daemon=True).start()
        status = run()
        sys.stdout.flush()
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            connection.send(bytes([status]))
        os._exit(status)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass
