"""`python -I -S client.py PARENT_PID ARGUMENTS...` has the launcher run a step of `steps.py`.

Where there is no launcher, as on a cluster, it becomes that step itself. It starts for every job,
so it imports as little as it can.
"""

import marshal
import os
import socket
import sys


def address_of(workflow: int) -> str:
    """The socket of a workflow's launcher."""
    return f".snakemake/boardbench/{workflow}.socket"


def main(parent: str, *arguments: str) -> int:
    """Returns the step's exit status."""
    connection = socket.socket(socket.AF_UNIX)
    # The launcher's NumPy has one thread, and a solver that was given several may want them there.
    step = arguments[1]
    threaded = step in ("run", "time") and os.environ.get("OMP_NUM_THREADS", "1") != "1"
    if threaded or connection.connect_ex(address_of(int(parent))):
        os.execl(sys.executable, sys.executable, "-P", "-m", "boardbench.steps", parent, *arguments)
    socket.send_fds(connection, [b"\n"], [0, 1, 2])
    connection.sendall(marshal.dumps((arguments, dict(os.environ))))
    connection.settimeout(0.1)
    while os.getppid() == int(parent):  # after `kill -9`, Snakemake cannot stop its jobs
        try:
            return next(iter(connection.recv(1)), 1)
        except TimeoutError:
            continue
    return 1


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except (KeyboardInterrupt, ConnectionError):
        sys.exit(1)
