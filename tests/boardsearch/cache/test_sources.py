import pytest

from boardsearch.cache.sources import parse_source

CODE = b"""
import os

class A:
    def f(self, x: int = 0, *rest, **named):
        return [f"{x!r:>{x}} and {x}" for x in rest if x] or {**named, "": None}
"""


def test_the_hash_is_the_same_under_every_python():
    """The value was seen under Python 3.11, 3.12, 3.13 and 3.14."""
    assert parse_source(CODE).digest == "7a4d5841cf9a83e6"


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        (b"import os", b'"""A docstring."""\n# A comment.\nimport os', True),
        (b"class A:", b'class A:\n    """A docstring."""', True),
        (b"\n", b"\r\n", True),
        (b'""', b"('')", True),
        (b"= 0", b"= 0.0", False),
        (b"= 0", b"= False", False),
        (b"= 0", b"", False),
        (b'""', b'" "', False),
        (b" if x", b"", False),
        (b"*rest, ", b"*, rest, ", False),
    ],
)
def test_only_code_counts(old, new, same):
    assert old in CODE
    assert (parse_source(CODE.replace(old, new)).digest == parse_source(CODE).digest) == same


def test_a_docstring_counts_in_a_file_that_reads_it():
    assert (
        parse_source(b'"1 2 0"\nx = __doc__').digest != parse_source(b'"1 0 2"\nx = __doc__').digest
    )


def test_patterns_that_are_all_false_differ():
    cases = (f"match x:\n case {value}: pass".encode() for value in (None, False, 0))
    assert len({parse_source(case).digest for case in cases}) == 3


def test_a_long_expression_is_hashed():
    long = b"x = 1" + b" + 1" * 900
    assert parse_source(long).digest != parse_source(long + b" + 1").digest
