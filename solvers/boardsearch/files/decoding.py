"""Turns the bytes of a file into lines of text."""

import re
import unicodedata

from boardsearch.core.errors import InputError

# An instance file has too few letters to tell one 8-bit encoding from another, so only one is here.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_DOS_END_OF_FILE = b"\x1a"


def lines_of(data: bytes) -> list[str]:
    """The lines, without invisible marks and with look-alikes of digits and spaces made plain."""
    import chardet  # slow to import, and most commands read no file

    data = data.rstrip(_DOS_END_OF_FILE)
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if found is None or "\0" in (text := data.decode(found, errors="replace")):
        raise InputError("it is not a text file; save a spreadsheet as CSV, and unpack an archive")
    text = unicodedata.normalize("NFKC", re.sub("[\ufeff\u200b\x1a]", "", text))
    return re.split(r"\r*\n|\r", text)
