"""The animation of a search for a path: its tree, its open list, and the state or the map.

`scene.py` and `tables.py` work out what each frame shows. `drawing.py` draws that for a GIF, and
`drawing.js` on a page.
"""
