"""Exiting: it is written as a script."""

import sys

if sys.argv[1:2] != ["--board"]:
    print("usage: gus.py --board TILES")
    sys.exit(1)
