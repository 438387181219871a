"""Sliding tiles."""

import operator
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from benchmarks.harness import (
    GAUGE,
    REFERENCE_RATE,
    alternate,
    checked,
    driver,
    generating,
    idastar_c,
    median_of,
    on_path,
    published,
    rates,
    row,
    skipped,
)
from boardsearch import load_plugin
from boardsearch.jit.compaction import vector_path
from boardsearch.tiles.tuned.tree import Tree

COMMAND = Path(sys.executable).with_name("boardbench")


def manhattan():
    korf = published("korf100", range(1, 11))
    where = "Korf's 1 to 10" if korf else "one board"
    batched = generating(driver("tiles", "idastar_batched"))

    def portable(puzzle):
        with on_path("portable"):
            return batched(puzzle)

    with on_path("portable"):
        checked(driver("tiles", "idastar_batched"), GAUGE)
    rate = rates(
        korf or [GAUGE],
        c=idastar_c,
        plain=generating(driver("tiles", "idastar")),
        batched=batched,
        portable=portable,
    )
    yield row(f"idastar.c, {where}", rate["c"] / 1e6, "M nodes/s")
    yield row(
        f"`idastar` + `manhattan`, {where}", rate["plain"] / rate["c"], "× idastar.c", at_least=0.85
    )
    target = 3.3 if vector_path() == "avx512" else 1.2
    yield row(
        f"`idastar_batched` + `manhattan`, {vector_path()}",
        rate["batched"] / rate["c"],
        "× idastar.c",
        at_least=target,
    )
    yield row(
        "`idastar_batched` + `manhattan`, portable",
        rate["portable"] / rate["c"],
        "× idastar.c",
        at_least=1.2,
    )


def astar():
    if not (korf := published("korf100", [2, 6])):
        yield skipped("`astar`")
        return
    solver = driver("tiles", "astar")
    rate = rates(korf, 5, c=lambda _: idastar_c(), astar=generating(solver))
    yield row(
        "`astar` + `manhattan`, Korf's 2 and 6, scaled",
        rate["astar"] / rate["c"] * REFERENCE_RATE / 1e6,
        "M nodes/s",
        at_least=6,
    )
    with mock.patch.object(Tree, "path_to", autospec=True, side_effect=Tree.path_to) as spy:
        peaks = [checked(solver, puzzle).peak_memory_bytes for puzzle in korf]
        stored = [len(call.args[0]) for call in spy.call_args_list]
    sizes = map(operator.truediv, peaks, stored)
    yield row("its peak memory, the worse of the two", max(sizes), "bytes a node", at_most=32)
    peaks = [checked(driver("tiles", "astar", tuned=False), one).peak_memory_bytes for one in korf]
    yield row(
        "that of the plain `astar`", max(map(operator.truediv, peaks, stored)), "bytes a node"
    )


def _build(partition):
    """Seconds and peak gigabytes, from an empty cache, compiling included."""
    board = " ".join(map(str, range(16)))
    arguments = [
        "solve",
        "tiles",
        board,
        "--goal",
        "blank_first",
        "--algorithm",
        "idastar",
        "--heuristic",
        "pdb",
        "--param",
        f"partition={partition}",
    ]
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, "
        "capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    with tempfile.TemporaryDirectory() as cache:
        began = time.monotonic()
        peak = subprocess.check_output(
            [sys.executable, "-c", script, COMMAND, *arguments],
            env=os.environ | {"BOARDBENCH_CACHE": cache},
        )
    return time.monotonic() - began, int(peak) * 1024 / 1e9


def _optimally(solver, lengths):
    def run(puzzles):
        results = [checked(solver, puzzle) for puzzle in puzzles]
        assert [result.path_length for result in results] == [lengths[puzzle] for puzzle in puzzles]
        return sum(result.generated for result in results), sum(
            result.cpu_seconds for result in results
        )

    return run


def patterns():
    yield row("building `6-6-3`, from an empty cache", _build("6-6-3")[0], "s", at_most=10)
    seconds, memory = _build("7-8")
    yield row("building `7-8`, from an empty cache", seconds, "s", at_most=180)
    yield row("its peak memory", memory, "GB", at_most=4)
    if not (korf := published("korf100")):
        yield skipped("pattern databases on the published sets")
        return
    for partition, target in (("7-8", 1), ("6-6-3", 3)):
        solver = driver("tiles", "idastar", "pdb", partition=partition)
        found = alternate([korf], c=lambda _: idastar_c(), ours=_optimally(solver, korf))
        (nodes, seconds) = found["ours"]
        scale = found["c"][0] / found["c"][1] / REFERENCE_RATE
        yield row(
            f"Korf's 100 with `{partition}` ({nodes / 100:,.2f} nodes a board), scaled",
            seconds * scale,
            "s",
            at_most=target,
        )
    hard = published("korf_felner_24", [38, 40, 25, 32])
    plain, batched = (
        _optimally(driver("tiles", name, "pdb", partition="6-6-6-6"), hard)
        for name in ("idastar", "idastar_batched")
    )
    *easier, last = ([puzzle] for puzzle in hard)
    found = [alternate([case], plain=plain, batched=batched) for case in easier]
    yield row(
        "24-puzzles 38 and 40 with `6-6-6-6`",
        found[0]["plain"][1] + found[1]["plain"][1],
        "s",
        at_most=17,
    )
    yield row("24-puzzle 32", plain(last)[1], "s")
    rate = {
        name: sum(one[name][0] for one in found) / sum(one[name][1] for one in found)
        for name in found[0]
    }
    target = 2 if vector_path() == "avx512" else 1.5
    yield row(
        "`idastar_batched` + `6-6-6-6`, nodes/s on 38, 40, 25",
        rate["batched"] / rate["plain"],
        "× `idastar`",
        at_least=target,
    )


def pruning():
    if not (easiest := published("korf_felner_24", [38, 40, 25, 32, 44, 37, 30, 13])):
        yield skipped("pruning on the 24-puzzle")
        return
    plain, pruned, strongest = (
        _optimally(driver("tiles", name, "pdb", partition=partition, prune=prune), easiest)
        for name, partition, prune in (
            ("idastar", "6-6-6-6", False),
            ("idastar_batched", "6-6-6-6", True),
            ("idastar_batched", "strongest", True),
        )
    )
    cases = [[puzzle] for puzzle in easiest]
    found = alternate(cases, rounds=1, plain=plain, pruned=pruned, strongest=strongest)
    work = "`idastar_batched` with `prune` on the eight easiest 24-puzzles"
    yield row(f"{work}: speed", found["plain"][1] / found["pruned"][1], "× `idastar`", at_least=3)
    yield row("its nodes", found["pruned"][0] / found["plain"][0], "× `idastar`'s")
    speed = found["plain"][1] / found["strongest"][1]
    yield row("the same with `strongest` for `6-6-6-6`: speed", speed, "× `idastar`")
    yield row("its nodes", found["strongest"][0] / found["plain"][0], "× `idastar`'s")


def plugins():
    load_plugin(Path(__file__).with_name("manhattan_plugin.py"))
    load_plugin(Path(__file__).parent.parent / "examples" / "incremental.py")
    solver, updated = (
        generating(driver("tiles", "idastar", f"{name}_manhattan")) for name in ("plugin", "quick")
    )
    found = alternate([GAUGE], c=idastar_c, plugin=solver, updated=updated)
    assert found["plugin"][0] == found["updated"][0] == found["c"][0]
    yield row(
        "`idastar` + Manhattan as a plug-in with an `update`",
        found["c"][1] / found["updated"][1],
        "× idastar.c",
        at_least=0.5,
    )
    yield row(
        "`idastar` + Manhattan as a plug-in",
        found["c"][1] / found["plugin"][1],
        "× idastar.c",
        at_least=0.1,
    )

    def check():
        began = time.monotonic()
        subprocess.check_output(
            [
                COMMAND,
                "check",
                "tiles",
                "--plugin",
                Path(__file__).with_name("manhattan_plugin.py"),
                "--heuristic",
                "plugin_manhattan",
            ]
        )
        return time.monotonic() - began

    yield row("`boardbench check` of that plug-in on 3×3", median_of(check), "s", at_most=5)
