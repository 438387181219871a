import io
import itertools
import json
import random

import pytest

from boardsearch import knight, queens, search, tiles
from boardsearch.core.problem import find_problem
from boardsearch.search.defining.world import words
from tests.known import ROOT
from tests.running import command

TILES = ("tiles", "1 2 3 4 0 6 7 5 8")
BLANK = (*TILES, "--directions", "blank")
TILE = (*TILES, "--directions", "tile")
QUEENS = ("queens", 4)
KNIGHT = ("knight", "3x4")
TOUR = [0, 6, 8, 1, 7, 9, 2, 11, 5, 3, 10, 4]
SQUARES = [divmod(square, 4) for square in TOUR]
HANOI = ("hanoi", "0 0")
GRID = ("grid", "0 0", "--size", 5, "--goal", "2 3")

ODD_NAMES = """
NAMES = {1: "step up", 2: "step up twice", 1000: "(far, far)", -1: "←", 3: "go-on-a-long-way"}
search.problem(
    "walk",
    goal=lambda size: [0],
    largest=lambda size: 10**6,
    moves=lambda state: [move for move in NAMES if state[0] + move >= 0],
    apply=lambda state, move: state.__setitem__(0, state[0] + move),
    move_name=lambda move: NAMES[move],
)
for name, move_name in (("shifted", lambda move: move + 1), ("twins", lambda move: "go")):
    search.problem(
        name,
        goal=lambda size: [0],
        largest=lambda size: 99,
        moves=lambda state: [1, 2],
        apply=lambda state, move: state.__setitem__(0, state[0] + move),
        move_name=move_name,
    )
"""


@pytest.fixture
def verify(run_here):
    return lambda instance, solution, *more: run_here(
        "verify", *instance, "--solution", solution, *more
    )


@pytest.mark.parametrize(
    ("instance", "solution"),
    [
        *((TILES, text) for text in ("5 8", "[5, 8]", "5,\n8\n", "58", "5 -> 8", "(5; 8)")),
        (TILES, "123406758 123456708 123456780"),
        (TILES, "1 2 3\n4 5 6\n7 _ 8\n\n1 2 3\n4 5 6\n7 8 _"),
        (TILES, "The tiles move: U L"),
        (TILES, "Tiles moved: 5 8\n\nSolved in 2 moves, the shortest possible (verified)."),
        *((BLANK, text) for text in ("DR", "d, r", "['Down', 'Right']", "↓→", "D → R", "5 8")),
        (TILE, "up-left"),
        (("tiles", "1 2 3 0"), "none"),
        (("tiles", "1 2 3 0"), "[]"),
        (("tiles", "2 1 3 0"), "unsolvable"),
        *((QUEENS, text) for text in ("1 3 0 2", "[2,4,1,3]", "1 3\n0 2", "a3 B1 c4 d2")),
        *((QUEENS, text) for text in ("1,0 3,1 0,2 2,3", "[(2, 1), (4, 2), (1, 3), (3, 4)]")),
        (QUEENS, "['..Q.', 'Q...', '...Q', '.Q..']"),
        (QUEENS, "0 0 1 0\n1 0 0 0\n0 0 0 1\n0 1 0 0"),
        ((*QUEENS, "--placed", "1,0 3,1"), "(0, 2) (2, 3)"),
        *(((*QUEENS, "--placed", "3,1 0,2 2,3"), text) for text in ("1,0", "(1,0)")),
        *((("queens", 8), text) for text in ("15863724", "04752613")),
        (BLANK, "down, right."),
        (("queens", 3), "Unsolvable"),
        (KNIGHT, str(SQUARES)),
        (KNIGHT, "\n".join(f"{row + 1} {col + 1}" for row, col in SQUARES)),
        (KNIGHT, "->".join(f"{'abcd'[col]}{3 - row}" for row, col in SQUARES)),
        (KNIGHT, "0 3 6 9 / 11 8 1 4 / 2 5 10 7"),
        *((HANOI, text) for text in ("0->1, 0->3, 1->3", "0 1\n0 3\n1 3", "01 03 13")),
        *((HANOI, text) for text in ("(0,1) (0,3) (1,3)", "(0,0) (1,0) (1,3) (3,3)")),
        *((GRID, text) for text in ("se,se,s", "1,1 2,2 2,3", "0 0 -> 1 1 -> 2 2 -> 2 3")),
        (("pancake", "2 0 1"), "3,\n2"),
        (("pancake", "2 0 1"), "2 0 1\n1 0 2\n0 1 2"),
        (("topspin", "0 4 3 2 1 5"), "[[1, 2, 3, 4, 5, 0]]"),
    ],
)
def test_a_right_solution_as_it_may_be_typed(verify, instance, solution):
    done = verify(instance, solution)
    assert done.status == 0, done.text
    assert "Right" in done.out
    assert "shortest" not in done.out


@pytest.mark.parametrize(
    ("instance", "solution", "step"),
    [
        (TILES, "5 1 9", "move 2 slides tile 1"),
        (TILES, "5", "end on 1 2 3 4 5 6 7 0 8"),
        (TILES, "123456708 123456870", "move 2 goes from"),
        (TILES, "unsolvable", "it says unsolvable"),
        (BLANK, "DDR", "move 2, D, takes the blank off"),
        (BLANK, "UL", "end on 0 1 3"),
        (TILE, "UUL", "move 2, U, has no tile"),
        (QUEENS, "0 1 1 9", "0,0 and 1,1 attack each other along a diagonal"),
        (QUEENS, "1 3 0 4", "4,3 is off the board"),
        (QUEENS, "1 3 0", "3 of the 4 queens"),
        (QUEENS, "1 3 0 2 1", "5 queens"),
        (QUEENS, "(1,0) (3,0) (0,2) (2,3)", "along a column"),
        ((*QUEENS, "--placed", "0,0"), "1 3 0 2", "placed at 0,0"),
        (KNIGHT, "0,0 1,2 0,0 0,1", "move 2, from 1,2 to 0,0, returns"),
        (KNIGHT, "0,0 1,2 1,3 9,9", "move 2, from 1,2 to 1,3, is not a knight's"),
        (KNIGHT, "0,0 1,2 0,4", "move 2, from 1,2, leaves the board"),
        (KNIGHT, str(TOUR[:-1]), "after 11 of the 12 squares"),
        (KNIGHT, str(TOUR[::-1]), "--start 1,0"),
        (KNIGHT, "1 4 7 10 / 12 9 2 5 / 3 6 11 7", "The number 7 is on 2 squares"),
        ((*KNIGHT, "--closed"), str([*TOUR, 0]), "move 12, from 1,0 back to 0,0"),
        (HANOI, "0→1 0→1 2→3", "move 2 puts a disc on a smaller one"),
        (HANOI, "0→1", "but on 1 0"),
        ((*GRID, "--neighbours", 4), "E SE", "move 2 goes SE"),
        (GRID, "(0,0) (1,1) (3,3)", "move 2 goes from 1 1 to 3 3"),
        (("pancake", "2 0 1"), "3 7 1", "move 2 flips 7"),
        (("pancake", "2 0 1"), "", "end on 2 0 1"),
    ],
)
def test_a_wrong_solution_gets_its_first_wrong_step(verify, instance, solution, step):
    done = verify(instance, solution)
    assert done.status == 1, done.text
    assert step in done.out


@pytest.mark.parametrize(
    ("instance", "solution", "reason"),
    [
        (TILES, "DR", "--directions blank or --directions tile"),
        (BLANK, "The tiles move: U L", "but --directions says blank"),
        (BLANK, "D' R", "cannot read"),
        (("pancake", "1 0 2"), "(0 1 2)", "begin with the start"),
        (GRID, "(0,0) (1,1) (2,2) (3,2)", "X,Y"),
        (TILES, "5 eight", "cannot read 'eight'"),
        (TILES, "5 " + "9" * 30, "cannot read"),
        (TILES, "5 … and 1 more", "--json"),
        (TILES, '{"solution": [5, 8]', "not JSON"),
        (TILES, '{"solution": [5.5, 8]}', "cannot read"),
        (TILES, '{"solution": [5]}\n{"solution": [8]}', "2 solutions"),
        (("tiles", words(range(16))), "112", "put spaces"),
        ((*QUEENS, "--placed", "0,1"), "1 3 0 2", "right as the queen's column in each row"),
        ((*QUEENS, "--task", "count"), "2", "not a count"),
        (QUEENS, "..Q. Q... ...Q .Q", "14 squares"),
        (KNIGHT, "1 4 7 10 12 9 2 5 3 6 11 8", "ambiguous"),
        (KNIGHT, "0 3 6 9 11 8 1 4 2 5 10 7", "right as a board"),
        (KNIGHT, str([square[::-1] for square in SQUARES]), "right as squares COL,ROW"),
        (GRID, "SESES", "with spaces between them"),
        (GRID, "0 0 1 1 2 2 2 3", "right as the states"),
    ],
)
def test_an_unreadable_or_ambiguous_solution_is_refused(verify, instance, solution, reason):
    done = verify(instance, solution)
    assert done.status == 2, done.text
    assert reason in done.text
    assert done.out == ""


def test_the_cost_is_given_and_not_called_the_least(verify):
    heavy = (*TILES, "--cost", "heavy")
    assert "4 moves, at a cost of 17. Whether a cheaper path" in verify(heavy, "2 2 5 8").out
    record = json.loads(verify(GRID, "SE SE S", "--json").out)
    assert record["right"]
    assert record["path_length"] == 3
    assert record["path_cost"] == pytest.approx(1 + 2 * 2**0.5)


def test_queens_agree_with_brute_force(verify):
    for rows in itertools.permutations(range(4)):
        pairs = itertools.combinations(range(4), 2)
        attacks = any(abs(rows[a] - rows[b]) == b - a for a, b in pairs)
        assert verify(QUEENS, words(rows)).status == int(attacks)


def printed_forms(instance, solution):
    text = find_problem(instance.problem).render(instance, solution)
    return text, json.dumps(solution), json.dumps({"solution": solution})


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("pancake", "2 0 3 1 4"),
        ("hanoi", "0 0"),
        ("hanoi", "0 1 2 3"),
        ("topspin", "0 4 3 2 1 5 6"),
        ("grid", "1 1"),
        ("cube", "0 3 6 9 12 15 18"),
        ("walk", "0"),
        ("shifted", "0"),
    ],
)
def test_every_printed_path_is_accepted(verify, plugin, plugins_of_module, name, start):
    plugin(ODD_NAMES)
    plugins_of_module(ROOT / "examples" / "cube.py")
    problem = search.declared(name)
    instance = problem.parse(start)
    rng = random.Random(name)
    for length in (0, 1, 2, 4, 40):
        state = instance.start
        moves = []
        for _ in range(length):
            moves.append(int(rng.choice(problem.legal_moves(state, instance.world))))
            state, _ = problem.after(state, moves[-1], instance.world)
        for text in printed_forms(instance, moves):
            done = verify((name, start, "--goal", words(state)), text, "--json")
            assert done.status == 0, (text, done.text)
            assert json.loads(done.out)["path_length"] == length


def test_names_that_could_mean_other_moves_are_refused(verify, plugin):
    plugin(ODD_NAMES)
    assert "numbered 1 or 2" in verify(("twins", "0", "--goal", "1"), "go").text
    assert verify(("twins", "0", "--goal", "1"), "[1]").status == 0
    assert verify(("shifted", "0", "--goal", "2"), "3").status == 0
    assert "right as the moves' numbers" in verify(("shifted", "0", "--goal", "2"), "2").text


def test_every_printed_board_is_accepted(verify):
    for n in (1, 4, 40, 46):  # this staircase is a solution where n is 4 more than a multiple of 6
        rows = [*range(1, n, 2), *range(0, n, 2)]
        for text in printed_forms(queens.parse(n), rows):
            assert verify(("queens", n), text).status == 0
    for size, tour in (("1", [0]), ("3x4", TOUR)):
        for text in printed_forms(knight.parse(size), tour):
            assert verify(("knight", size), text).status == 0
    for text in printed_forms(tiles.parse(TILES[1]), [2, 2] * 200 + [5, 8]):
        assert verify(TILES, text).status == 0


@pytest.mark.parametrize("as_json", [(), ("--json",)])
@pytest.mark.parametrize(
    ("instance", "more"),
    [
        (("tiles", "5 3 6 1 8 4 7 2 0"), ("--algorithm", "astar", "--trace", "--directions=tile")),
        (("tiles", "2 1 3 0"), ()),
        (("knight", "34", "--closed", "--start", "1,2"), ()),
    ],
)
def test_the_output_of_solve_can_be_piped_in(verify, monkeypatch, instance, more, as_json):
    printed = command("solve", *instance, *more, *as_json).stdout
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(printed.encode())))
    done = verify(instance, "-")
    assert done.status == 0, done.text


def test_solve_shows_directions():
    arguments = "solve", *BLANK, "--algorithm", "astar"
    assert "The blank moves: D R\n" in command(*arguments).stdout
    assert '"directions": "DR", "directions_of": "blank"' in command(*arguments, "--json").stdout


def test_one_instance_of_a_file(verify, tmp_path):
    (tmp_path / "stacks.txt").write_text("1 0 2\n2 1 0\n")
    stacks = "pancake", "--file", tmp_path / "stacks.txt"
    assert "choose one with --id" in verify(stacks, "3").text
    assert verify(stacks, "3", "--id", "1").status == 1
    assert verify(stacks, "3", "--id", "2").status == 0
    assert verify(stacks, "3", "--id", "3").status == 2
