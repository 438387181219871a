"""What a config can say about figures."""

from collections.abc import Mapping
from dataclasses import dataclass, field

FORMATS = ("png", "svg", "pdf")


def scale_keys(kind: str) -> tuple[str, ...]:
    """Those of `xscale` and `yscale` that a kind of figure takes."""
    return () if kind in ("path", "board", "tour", "starts") else ("xscale", "yscale")


@dataclass(frozen=True)
class FigureSettings:
    """How figures are drawn. `size` is the plot's size in inches; a legend adds to the height."""

    formats: tuple[str, ...] = FORMATS
    size: tuple[float, float] = (3.4, 2.3)
    font_scale: float = 1.0
    labels: Mapping[str, str] = field(default_factory=dict)
