import pytest

from boardsearch.files.decoding import lines_of

WESTERN = ["é", "éé", "niño", "größe", "Ærø", "àéîõü", "€5", "Šárka", "très–dur"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("rows_before", [0, 12_000])
def test_ids_keep_their_letters(encoding, rows_before):
    names = WESTERN + ["盤面", "доска", "Łódź"] * (encoding in UNICODE)
    for name in names[:1] if rows_before else names:
        for row in ("8", "4 1 3 7 2 6 0 5 8"):
            lines = ["id,size", *[f"1,{row}"] * rows_before, f"{name},{row}"]
            assert lines_of("\r\n".join(lines).encode(encoding)) == lines


@pytest.mark.parametrize("data", [b"1 0\n2 3\x1a", b"\x1b[1m1 0\x1b[0m\r2\xc2\xa03"])
def test_marks_of_terminals_and_editors_are_dropped(data):
    assert lines_of(data) == ["1 0", "2 3"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_colours_are_dropped_in_every_encoding(encoding):
    assert lines_of("\x1b[1m1 0\x1b[0m\n2 3\x1a".encode(encoding)) == ["1 0", "2 3"]
