import pandas as pd
import pytest

from boardsearch import InputError, InputWarning, knight, queens

QUEENS = [queens.parse(8), queens.parse(8, placed="0,1 3,2")]
TOURS = [knight.parse(6), knight.parse("6x7", "2,3", 87654321, closed=True)]


def read(problem, tmp_path, content, **given):
    path = tmp_path / "mine.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return problem.read(path, **given)


@pytest.mark.parametrize(
    "content",
    [
        'size,placed\n8,\n8,"0,1 3,2"\n',
        'size,placed\n8\n8,"3,2  0, 1"',
        "\ufeffSize;Placed;Note\r\n8;;empty\r\n;;\r\n8;0,1 3,2;two\r\n",
        "My boards\n# a comment\nplaced\tsizes\n\t8.0\n(0, 1), (3, 2)\t8\n".encode("utf-16"),
        'size,placed\n8,[]\n8,"0,1; 3,2"\n',
    ],
)
def test_queens_as_people_save_them(tmp_path, content):
    found = read(queens, tmp_path, content)
    assert [(one.id, one.instance) for one in found] == list(zip("12", QUEENS, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        'size,start,order,closed\n6,,,\n6x7,"2,3",87654321,true\n',
        'Sizes,Starts,Orders,Closed\n6,"0,0",12345678.0,FALSE\n6×7,"(2, 3)",87654321.0,TRUE\n',
        "closed;order;start;size\n0;;;6\n1;87654321;2,3;6X7\n",
    ],
)
def test_tours_as_people_save_them(tmp_path, content):
    assert [one.instance for one in read(knight, tmp_path, content)] == TOURS


def test_parquet_with_lists(tmp_path):
    path = tmp_path / "mine.parquet"
    pd.DataFrame({"size": [8, 8], "placed": [[], [[0, 1], [3, 2]]]}).to_parquet(path)
    assert [one.instance for one in queens.read(path)] == QUEENS
    rows = {"size": ["6", "6x7"], "start": [None, [2, 3]], "order": [None, 87654321]}
    pd.DataFrame(rows | {"closed": [False, True]}).to_parquet(path)
    assert [one.instance for one in knight.read(path)] == TOURS


def test_a_row_overrides_the_default(tmp_path):
    found = read(queens, tmp_path, "id,size,task\na,5,\nb,6,first\n", task="count")
    assert [(one.id, one.instance.task) for one in found] == [("a", "count"), ("b", "first")]
    assert found[1].origin.endswith("mine.csv, line 3")


@pytest.mark.parametrize(
    ("problem", "content", "complaint"),
    [
        (queens, "size,placed\n8,0,1 3,2\n", "line 2: 4 fields under a header of 2; put quotes"),
        (queens, 'size,placed\n8,\n8,"0,0 1,1"\n', "line 3: the queens at 0,0 and 1,1 attack"),
        (queens, 'size,place\n8,"0,0"\n', "line 1: .* 'place'; did you mean 'placed'"),
        (queens, 'Size,Placed queens\n8,"0,0"\n', "did you mean 'placed'"),
        (queens, 'size,queens\n8,"0,0"\n', "did you mean 'placed'"),
        (queens, 'size,placed  # mine\n8,"0,0"\n', "did you mean 'placed'"),
        (knight, "size,closed tour\n6,true\n", "did you mean 'closed'"),
        (knight, "size,start_row,start_col\n5,2,2\n", "'start_row'; did you mean 'start'"),
        (knight, "size,row,col\n8,2,3\n", "line 1: .*'row'; did you mean 'start'"),
        (knight, "size,StartX,StartY\n8,2,3\n", "did you mean 'start'"),
        (knight, '{"size": 8, "x": 2, "y": 3}', "'x'; did you mean 'start'"),
        (queens, "size,row,col\n8,2,3\n", "did you mean 'placed'"),
        (queens, "3\n8\n10\n12\n", "line 1: this may be the number of lines below"),
        (queens, "8\n10,0\n", "line 2: '10,0' is not a size, and there is no header"),
        (queens, "id,size\na,6\nb,8\n,14\n", "line 4: this row has no id, and its size is the sum"),
        (queens, "id,size\n#first,6\nb,8\n", "line 2: .*may be a row or a comment"),
        (queens, "task: count\nsize\n8\n", "line 1: 'task: count' is outside the table"),
        (knight, "size,width\n5,6\n", "line 2: 'width' is 6, but the size is 5x5"),
        (queens, "size\n#8\n", r"no boards; skipped .*line 2 \('#8'\)"),
        (queens, "size,placed\n8,3\n", "line 2: '3' is not a square"),
        (queens, "n\n8\n", "line 1: there is no column called 'size', only 'n'"),
        (queens, 'size,placed\n,"0,0"\n', "line 2: the 'size' field is empty"),
        (queens, "size;placed\n1.000;\n", "line 2: size 1.000 is ambiguous; write 1 or 1000"),
        (knight, "size,sizes\n8,8\n", "two columns are called 'size'"),
        (knight, "size,start,order\n8,0,0\n", "line 2: '0' is not a square"),
        (knight, "size,closed\n8,maybe\n", "line 2: closed: 'maybe' is neither"),
        (knight, 'size,start\n5,"5,0"\n', "line 2: the start 5,0 is off"),
    ],
)
def test_faults_name_their_line(tmp_path, problem, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(problem, tmp_path, content)


@pytest.mark.parametrize("problem", [queens, knight])
@pytest.mark.parametrize(
    ("content", "sizes", "warning"),
    [
        ("id,size\na,6\nb,8\nTotal,14\n", [6, 8], "skipped as a total: .*line 4"),
        ("size,note\n6,\n8,\n14,Grand total:\n", [6, 8], "skipped as a total: .*line 4"),
        ("size\n6\n8\nSum: 14\n", [6, 8], "skipped as a total: .*line 4"),
    ],
)
def test_a_row_that_is_labelled_as_a_total_is_skipped(tmp_path, problem, content, sizes, warning):
    with pytest.warns(InputWarning, match=warning):
        assert [one.instance.rows for one in read(problem, tmp_path, content)] == sizes


@pytest.mark.filterwarnings("error")
def test_sizes_that_add_up_by_chance_are_no_total(tmp_path):
    assert [one.instance.n for one in read(queens, tmp_path, "size\n4\n8\n12\n")] == [4, 8, 12]


@pytest.mark.parametrize("key", ["boards", "tasks", "queens"])
def test_json_keys_around_the_rows_are_defaults(tmp_path, key):
    rows = '[{"size": 8}, {"size": 8, "task": null}, {"size": 8, "task": "first"}]'
    found = read(queens, tmp_path, f'{{"task": "count", "{key}": {rows}}}')
    assert [one.instance.task for one in found] == ["count", "count", "first"]
    [one] = read(knight, tmp_path, '{"closed": true, "set": {"boards": [{"size": 6}]}}')
    assert one.instance == knight.parse(6, closed=True)


def test_json_objects_are_rows(tmp_path):
    content = '[{"size": 8},\n{"size": 8, "placed": [[0, 1], [3, 2]]}]'
    found = read(queens, tmp_path, content)
    assert [one.instance for one in found] == QUEENS
    assert found[1].origin.endswith("mine.csv, line 2")


def test_a_list_of_sizes_needs_no_header(tmp_path):
    found = read(knight, tmp_path, "# mine\n5x6\n8\n")
    assert [one.instance for one in found] == [knight.parse("5x6"), knight.parse(8)]
