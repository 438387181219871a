"""Shapes as a picture for a notebook. It has its own background, so it suits any theme."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from PIL import Image, ImageColor

from boardsearch.core import markup
from boardsearch.jit.compiling import Array
from boardsearch.search.defining.drawing import BLUE, Shape, extent

_PIXELS_PER_UNIT = 36
_LONGEST_SIDE = 380  # pixels
_MARGIN = 6
_SMALLEST_FONT = 5  # a smaller label is left out
_CHEQUER = np.array([(244, 241, 234), (213, 220, 227)], np.uint8)


def chequer(rows: int, cols: int) -> Array:
    """The backdrop of a chessboard."""
    colours: Array = _CHEQUER[np.add.outer(np.arange(rows), np.arange(cols)) % 2]
    return colours


def figure(
    caption: str,
    shapes: Sequence[Shape],
    backdrop: Array | None = None,
    lines: Sequence[Sequence[tuple[float, float]]] = (),
) -> Markup:
    """A picture above its caption. Each of the `lines` joins some points, behind the shapes."""
    left, top, width, height = extent(shapes, backdrop)
    scale = min(_PIXELS_PER_UNIT, _LONGEST_SIDE / max(width, height))

    def place(x: float, y: float) -> tuple[float, float]:
        return round(_MARGIN + (x - left) * scale, 1), round(_MARGIN + (y - top) * scale, 1)

    parts = []
    if backdrop is not None:
        parts.append(_image(backdrop, *place(0, 0), scale))
    for line in lines:
        points = " ".join("{:g},{:g}".format(*place(x, y)) for x, y in line)
        template = Markup('<polyline points="{}" fill="none" stroke="{}" stroke-width="{:.2g}"/>')
        parts.append(template.format(points, BLUE, max(0.6, scale / 24)))
    for shape in shapes:
        parts.append(_shape(shape, *place(shape.x, shape.y), scale))
    picture = Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{0}" width="{1}" '
        'height="{2}" viewBox="0 0 {1} {2}" font-family="sans-serif" text-anchor="middle" '
        'style="display:block;max-width:100%;height:auto">'
        '<rect width="{1}" height="{2}" rx="4" fill="#ffffff"/>{3}</svg>'
    ).format(
        caption,
        round(width * scale) + 2 * _MARGIN,
        round(height * scale) + 2 * _MARGIN,
        Markup().join(parts),
    )
    return picture + markup.paragraph(caption, small=True)


def _image(backdrop: Array, x: float, y: float, scale: float) -> Markup:
    image = Image.fromarray(backdrop)
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.BOX)
    file = io.BytesIO()
    image.quantize(32).save(file, "PNG")
    rows, cols, _ = backdrop.shape
    return Markup(
        '<image x="{}" y="{}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" '
        'style="image-rendering:pixelated" href="data:image/png;base64,{}"/>'
    ).format(x, y, cols * scale, rows * scale, base64.b64encode(file.getvalue()).decode())


def _shape(shape: Shape, x: float, y: float, scale: float) -> Markup:
    width = shape.width * scale
    height = shape.height * scale
    radius = min(width, height) / 2 if shape.round else 0
    box = Markup('<rect x="{:g}" y="{:g}" width="{:.3g}" height="{:.3g}" rx="{:.3g}" fill="{}"/>')
    drawn = box.format(x, y, width, height, radius, shape.colour)
    label = shape.label[:40]
    letters = max(2, len(label)) if label.isdigit() else len(label)  # 9 is no larger than 10
    size = min(0.65 * height, 1.5 * width / (letters + 1))
    if not label or size < _SMALLEST_FONT:
        return drawn
    brightness = ImageColor.getcolor(shape.colour, "L")
    ink = "#ffffff" if isinstance(brightness, int) and brightness < 140 else "#1a1a1a"
    text = Markup('<text x="{:.1f}" y="{:.1f}" font-size="{:.1f}" fill="{}">{}</text>')
    return drawn + text.format(x + width / 2, y + height / 2 + 0.35 * size, size, ink, label)
