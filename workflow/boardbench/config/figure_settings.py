"""What a config can say about figures."""

from collections.abc import Mapping
from dataclasses import dataclass, field

FORMATS = ("png", "svg", "pdf")


@dataclass(frozen=True)
class FigureSettings:
    """`size` is that of the plot in inches; a legend adds to its height."""

    formats: tuple[str, ...] = FORMATS
    size: tuple[float, float] = (3.4, 2.3)
    font_scale: float = 1.0
    labels: Mapping[str, str] = field(default_factory=dict)
