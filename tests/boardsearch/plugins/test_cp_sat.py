import pytest

from boardsearch import Limits, knight, queens, solve
from tests.known import ROOT

pytest.importorskip("ortools", reason="the example needs OR-Tools")


@pytest.fixture(scope="module", autouse=True)
def example(plugins_of_module):
    plugins_of_module(ROOT / "examples" / "cp_sat.py")


def test_it_agrees_with_the_verifiers():
    boards = [*map(queens.parse, range(1, 10)), queens.parse(8, placed="0,0 2,1")]
    tours = [
        knight.parse(size, closed=closed)
        for size in (1, 2, 3, "3x4", 4, 5, "5x6", 8)
        for closed in (False, True)
    ]
    results = [solve(one, "cp_sat") for one in boards]
    results += [solve(one, "cp_sat_circuit") for one in tours]
    assert [result.verified for result in results] == [True] * len(results)
    assert {result.status for result in results} == {"solved", "unsolvable"}


def test_it_keeps_to_the_limits():
    assert solve(queens.parse(200), "cp_sat", limits=Limits(time=0.2)).status == "time_limit"
    assert solve(queens.parse(30), "cp_sat", limits=Limits(nodes=5)).status == "node_limit"
