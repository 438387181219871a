"""Users' own heuristics and algorithms: loading, compiling and guarding them."""
