import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardsearch import InputError, solve, tiles
from boardsearch.files.reading import LARGEST_FILE
from tests import known

A = "4 1 3 7 2 6 0 5 8"
B = "1 2 3 4 0 6 7 5 8"
LAYOUTS = {
    "plain": f"{A}\n{B}\n",
    "indexed": f" \n 1   {A}\n 2   {B}\n",
    "titled": f"Two boards of 2026, set 7\n\n{A} # first\n\n// second\n{B}",
    "commas": f"{A}\n{B}\n".replace(" ", ","),
    "semicolons": f"{A};\n;;;\n{B};\n".replace(" ", ";"),
    "tabs": f"{A}\n{B}\n".replace(" ", "\t"),
    "brackets": "[4, 1, 3, 7, 2, 6, _, 5, 8],\n[[1, 2, 3], [4, x, 6], [7, 5, 8]]",
    "annotated": f"My boards\nno initial state dist nodes\n1 {A} 6 99\n2 {B} 2 5\n",
    "grids": "# two\n3\n4 1 3\n7 2 6 # row\n0 5 8\n3\n1 2 3\n4 0 6\n7 5 8",
    "bare grids": "4 1 3\n7 2 6\n0 5 8\n\n1 2 3\n4 0 6\n7 5 8\n",
    "csv": f"Note,ID,Tiles,Optimal Length\nx,1,{A},6\n,,,\ny,2,{B},\n",
    "quoted csv": f'My boards\ntiles,id\n"{A.replace(" ", ",")}",1\n"[{B}]",2\n',
    "one column": f"TILES\n{A}\n{B}\n".replace(" ", ","),
    "tsv": f"id\ttiles\n1\t{A}\n2\t{B}\n",
    "european csv": f"sep=;\nid;tiles;optimal_length\n1;{A};6,0\n2;{B};2\n",
}


def read(tmp_path, text, encoding="utf-8", goal="blank_last", **settings):
    (tmp_path / "boards.txt").write_bytes(text.encode(encoding))
    return tiles.read(tmp_path / "boards.txt", goal=goal, **settings)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r")],
)
def test_every_layout_reads_the_same(tmp_path, layout, encoding, newline):
    listed = read(tmp_path, LAYOUTS[layout].replace("\n", newline), encoding=encoding)
    assert [(one.id, one.puzzle) for one in listed] == [
        ("1", tiles.parse(A)),
        ("2", tiles.parse(B)),
    ]
    assert listed[0].optimal_length == (
        6 if layout in ("annotated", "csv", "european csv") else None
    )


def test_layouts_that_state_their_goal(tmp_path):
    expected = tiles.parse("1 2 0 3 4 5", "2x3", "blank_first")
    assert read(tmp_path, "2 3\n1 2 0 3 4 5\n0 1 2 3 4 5", goal=None)[0].puzzle == expected
    labelled = (
        "2 3\nstarting positions for each tile:\n2\n0\n1\n3\n4\n5\ngoal positions:\n0\n1\n2\n3\n"
        "4\n5"
    )
    assert read(tmp_path, labelled, goal=None, layout="positions")[0].puzzle == expected
    with pytest.raises(InputError, match="states its own goal"):
        read(tmp_path, labelled, goal="snail", layout="positions")


@pytest.mark.parametrize("column", [[A, B], [list(map(int, board.split())) for board in (A, B)]])
def test_parquet(tmp_path, column):
    pd.DataFrame({"Tiles": column, "id": ["a", "b"], "optimal_length": [6, None]}).to_parquet(
        tmp_path / "b.parquet"
    )
    listed = tiles.read(tmp_path / "b.parquet", goal="blank_last")
    found = [(one.id, one.puzzle, one.optimal_length) for one in listed]
    assert found == [("a", tiles.parse(A), 6), ("b", tiles.parse(B), None)]


def test_a_glob_keeps_ids_apart(tmp_path):
    for name in ("set10", "set9"):
        (tmp_path / f"{name}.txt").write_text(f"7 {A}")
    listed = tiles.read(tmp_path / "*.txt", goal="blank_last")
    assert [one.id for one in listed] == ["set9:7", "set10:7"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f"{A}\n1 2 3 4 0 6 7 5 5", "line 2: .*tile 5 is repeated"),
        (f"4 1 3 7 2 6 o 5 8\n{B}", "line 1: 'o' is not a tile"),
        (f"1 {A}\n1 {B}", "line 2: the id '1' is also"),
        (f"1 {A}\n4 1 2 3 0 6 7 5 8", "line 2: line 1 has an id"),
        (f"{A} 6", "line 1"),
        ("9 1 2 3 4 5 6 7 8 0", "line 1: .*give its size"),
        ("1 2 3 4 5 6 7 8 9 0", "line 1: .*2x5 or 5x2"),
        ("3\n1 2 3\n4 5\n6 7 0", "line 3: 2 tiles in a row"),
        ("3\n1 2 3\n4 5 6", "line 3: the file ends"),
        (f"id,tiles\n1,{A.replace(' ', ',')}", "line 2: .*quotes"),
        (f"id,tiles,optimal_length\n\n1,{A},many", "line 3: optimal_length"),
        ("id,tiles\n1,", "line 2: .*empty"),
        ("# nothing\n", "no boards"),
        ("PK\3\4\0\0 a spreadsheet's bytes", "not a text file"),
    ],
)
def test_a_broken_file_is_placed(tmp_path, text, complaint):
    with pytest.raises(InputError, match=f"boards.txt.*{complaint}"):
        read(tmp_path, text)


def test_a_huge_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 20 MB"):
        read(tmp_path, " " * (LARGEST_FILE + 1))


@given(
    st.lists(
        st.sampled_from(
            [
                *'0123\n\n  ,;/"[]#x',
                "tiles",
                "id",
                "goal positions",
                "starting positions",
                "dist",
                A,
            ]
        ),
        max_size=25,
    )
)
def test_no_text_crashes_the_reader(tmp_path_factory, pieces):
    try:
        listed = read(tmp_path_factory.getbasetemp(), "".join(pieces))
    except InputError:
        return
    assert all(sorted(one.puzzle.board) == list(range(len(one.puzzle.board))) for one in listed)


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("korf100_indexed", "korf100"),
        ("korf100_plain", "korf100"),
        ("korf24_commas", "korf_felner_24"),
        ("korf24_annotated", "korf_felner_24"),
    ],
)
def test_published_sets(name, reference):
    listed = tiles.read(known.published("samples") / f"{name}.txt", goal="blank_first")
    rows = known.table(f"{reference}.csv", known.published("reference"))
    assert [(one.id, one.puzzle) for one in listed] == [
        (row["id"], tiles.parse(row["tiles"], goal="blank_first")) for row in rows
    ]
    if name.endswith("annotated"):
        assert [one.optimal_length for one in listed] == [
            int(row["optimal_length"]) for row in rows
        ]


@pytest.mark.parametrize(
    ("name", "settings", "length"),
    [
        ("burns_labelled", {"layout": "positions"}, 45),
        ("burns_two_lines", {}, 45),
        ("grid_puzzle30", {"goal": "blank_last"}, 30),
        ("grid_unsolvable", {"goal": "blank_last"}, None),
    ],
)
def test_published_single_boards(name, settings, length):
    [one] = tiles.read(known.published("samples") / f"{name}.txt", **settings)
    result = solve(one.puzzle)
    assert result.path_length == length
    assert result.verified
