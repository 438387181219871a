import multiprocessing

import pytest

from boardsearch.cache.tables import LookupTable, while_building
from boardsearch.tiles.heuristics.patterns.building import pattern_table


@pytest.fixture
def table(tmp_path, monkeypatch):
    table = pattern_table(3, 3, 0, ((1, 2, 5),))
    table.load()  # so that its kernels come from the usual cache
    monkeypatch.setenv("BOARDBENCH_CACHE", str(tmp_path))
    return table


def builds(table: LookupTable):
    reports = []
    token = while_building.set(lambda title, fraction: reports.append(fraction))
    contents = table.load().tolist()
    while_building.reset(token)
    return reports.count(1.0), contents


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:100],
        lambda data: data[:50] + b"\x63" + data[51:],
        lambda data: bytes(len(data)),
    ],
)
def test_a_table_is_built_once_and_again_if_damaged(table, damage):
    count, contents = builds(table)
    assert count == 1
    assert builds(table) == (0, contents)
    table.path.write_bytes(damage(table.path.read_bytes()))
    assert builds(table) == (1, contents)


def test_rival_processes_build_it_once(table):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        counts, contents = zip(*pool.map(builds, [table] * 4), strict=True)
    assert sum(counts) == 1
    assert contents == (contents[0],) * 4
