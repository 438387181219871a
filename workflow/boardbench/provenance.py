"""Which code and which machine made a result."""

import platform
import time
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

import boardsearch
from boardsearch.base.machine import usable_cpus, usable_memory
from boardsearch.cache.fingerprint import code_digest
from boardsearch.jit.code_cache import target_cpu

RUNNING = ("boardbench", "snakemake", "numba", "llvmlite", "numpy")  # the packages behind a run
DRAWING = ("boardbench", "numpy", "pandas", "pyarrow", "scipy", "matplotlib", "seaborn")


@cache
def pipeline_digest() -> str:
    """A hash of all of boardbench's code and templates."""
    roots = (Path(__file__).parent, Path(boardsearch.__file__).parent)
    kinds = (".py", ".j2", ".css", ".js")
    files = [file for root in roots for file in sorted(root.rglob("*")) if file.suffix in kinds]
    return code_digest(*files)


def matplotlibrc() -> Path:
    """The file from which Matplotlib takes its settings here."""
    from matplotlib import matplotlib_fname  # slow to import, and a solver's job has no need of it

    return Path(matplotlib_fname())


def versions(packages: Sequence[str]) -> dict[str, str]:
    """Of Python and of these packages, as they are installed now."""
    installed = {name: metadata.version(name) for name in packages}
    return {"Python": platform.python_version(), **installed}


def circumstances() -> dict[str, object]:
    """Today's date, and this machine apart from its processor."""
    return {
        "date": time.strftime("%Y-%m-%d"),
        "system": f"{platform.system()} {platform.release()} on {platform.machine()}",
        "cores": usable_cpus(),
        "memory": usable_memory(),
    }


def cpu_name() -> str:
    """The processor, with its generation: virtual machines give many the same name."""
    try:
        lines = Path("/proc/cpuinfo").read_text().splitlines()
    except OSError:
        lines = []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.processor() or platform.machine())} ({target_cpu()[0]})"
