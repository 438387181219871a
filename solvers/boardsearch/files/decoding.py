"""Turns the bytes of a file into lines of text."""

import re
import unicodedata

from boardsearch.base.errors import InputError

# An instance file has too few letters to tell 8-bit encodings apart, so cp1252 is the only one.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Terminal colours, DOS's end of file, byte-order marks and zero-width spaces.
_MARKS = re.compile(r"\x1b\[[0-9;]*m|[\x1a\ufeff\u200b]")
_CODE_FENCE = re.compile(r"```\w*\s*")


def lines_of(data: bytes) -> list[str]:
    """The lines, without marks left by editors. Look-alike digits and spaces become plain."""
    import chardet  # slow to import, and most commands read no file

    # chardet would take the control bytes of those marks for a sign of a binary file.
    masked = data.translate(bytes.maketrans(b"\x1a\x1b", b"  "))
    found = chardet.detect(masked, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    encoding = found["encoding"]
    text = data.decode(encoding, errors="replace") if encoding else ""
    if not encoding or "\0" in text:
        raise InputError(
            "it is not a text file, as it holds NUL or other control bytes; "
            "save a spreadsheet as CSV, and unpack an archive"
        )
    text = unicodedata.normalize("NFKC", _MARKS.sub("", text))
    lines = re.split(r"\r*\n|\r", text)
    return ["" if _CODE_FENCE.fullmatch(line) else line for line in lines]
