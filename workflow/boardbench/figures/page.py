"""Turns a drawing into a part of a page: its own SVG, with the data that figures.js needs."""

import html
import json
import re
from collections.abc import Callable
from urllib.parse import quote

import numpy as np
from matplotlib.transforms import Bbox

from boardbench.figures.sheet import Sheet
from boardsearch.cache.hashing import checksum

_UNWANTED = re.compile(r"<!--.*?-->|<metadata>.*?</metadata>|<style.*?</style>", re.DOTALL)
_ID = re.compile(r' id="([^"]*)"')
_REFERENCE = re.compile(r'(href="#|url\(#)([^")]*)')
_TAG = re.compile(r"(series|key)-(\d+)-\d+")  # from `Marks.tag`


def page_fragment(
    sheet: Sheet, save_svg: Callable[[], bytes], title: str, salt: str
) -> tuple[bytes, bytes]:
    """A drawing's SVG file, and its HTML fragment. `salt` varies the fragment's ids."""
    marks = {}

    def measure(_: object) -> None:
        """While an SVG is being drawn, the canvas's pixels are the SVG's units."""
        marks["points"] = _points(sheet)
        marks["keys"] = _keys(sheet)

    listener = sheet.canvas.canvas.mpl_connect("draw_event", measure)
    svg = save_svg()
    sheet.canvas.canvas.mpl_disconnect(listener)

    text = svg.decode()
    opening = re.search(r'<svg[^>]* (viewBox="[^"]*")[^>]*>', text)
    assert opening
    prefix = "f" + checksum(svg + f"{title} {salt}".encode())[:8]
    body = _with_own_ids(_UNWANTED.sub("", text[opening.end() :]), prefix)
    data = json.dumps(marks, separators=(",", ":"), ensure_ascii=False)
    # The two stroke attributes replace Matplotlib's style sheet, which would apply to the page.
    fragment = (
        f'<div class="plot" data-marks="{html.escape(data)}">'
        f'<svg {opening[1]} role="img" aria-label="{html.escape(title)}" '
        f'stroke-linejoin="round" stroke-linecap="butt">{" ".join(body.split())}</div>'
    )
    return svg, fragment.encode()


def _with_own_ids(body: str, prefix: str) -> str:
    """Rename the ids that are referred to, turn the series' ids into attributes, drop the rest."""
    referred = dict.fromkeys(name for _, name in _REFERENCE.findall(body))
    renamed = {name: f"{prefix}-{number}" for number, name in enumerate(referred)}

    def attribute(match: re.Match[str]) -> str:
        if tag := _TAG.fullmatch(match[1]):
            return f' data-{tag[1]}="{tag[2]}"'
        return f' id="{renamed[match[1]]}"' if match[1] in renamed else ""

    return _REFERENCE.sub(lambda match: match[1] + renamed[match[2]], _ID.sub(attribute, body))


def _points(sheet: Sheet) -> list[dict[str, object]]:
    """For each group of points: its series, its heading, and each point's [x, y, tip, link]."""
    groups: list[dict[str, object]] = []
    for group in sheet.marks.points:
        places = group.transform.transform(group.positions)
        points = []
        for index in np.argsort(places[:, 0], kind="stable"):
            x, y = places[index]
            if not np.isfinite(x + y):
                continue
            point = [round(x, 1), round(sheet.canvas.bbox.height - y, 1), group.tips[index]]
            if group.instances:
                point.append("#instance=" + quote(group.instances[index], safe=""))
            points.append(point)
        groups.append({"series": group.series, "heading": group.heading, "points": points})
    return groups


def _keys(sheet: Sheet) -> list[dict[str, object]]:
    """For each entry of the legend: its series, its name, and its [x, y, width, height]."""
    keys: list[dict[str, object]] = []
    for legend in sheet.canvas.legends:
        entries = zip(sheet.marks.keys, legend.get_lines(), legend.texts, strict=True)
        for key, line, text in entries:
            handle = line.get_transform().transform_path(line.get_path()).get_extents()
            box = Bbox.union([handle, text.get_window_extent(dpi=72)]).padded(1)
            bounds = (box.x0, sheet.canvas.bbox.height - box.y1, box.width, box.height)
            rounded = [round(float(value), 1) for value in bounds]
            keys.append({"series": key.series, "name": key.name, "box": rounded})
    return keys
