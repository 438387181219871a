"""Reports the expansions of any generic algorithm, from its graphs or its position.

A watched search is the same machine code as any other. Its run ends a slice after each expansion,
so that the usual call to Python, which checks the limits, also looks at the search.
"""
