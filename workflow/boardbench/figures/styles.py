"""Each solver's colour and marker, the same in every figure of a study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from matplotlib import colormaps
from matplotlib.colors import to_hex

# Okabe and Ito's palette without its yellow, then Paul Tol's muted one. Twelve colours cannot all
# be told apart by everyone, so the marker differs too, and the later ones are dashed.
_COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#000000",
    "#882255",
    "#999933",
    "#332288",
    "#888888",
    "#117733",
)
_MARKERS = "osD^vPX<>ph*d"
_DASHES = ("-",) * 7 + ("--",) * 5
_VARIANTS = ("-", "--", ":", "-.")
_LIGHTEST = 0.78  # of the colour map; beyond it, the colours are too pale for paper


@dataclass(frozen=True)
class Style:
    """How one series is drawn, and what its legend says."""

    name: str
    colour: str
    marker: str
    dashes: str
    # What the colour says and what the marker says, if each says a part of the name.
    factors: tuple[str, ...] = ()


Styles = Mapping[str, Style]


def style(name: str, number: int, variant: int | None = None) -> Style:
    """The style with this number. Its variants share its colour, but not its marker or dashes."""
    colour = _COLOURS[number % len(_COLOURS)]
    if variant is None:
        return Style(name, colour, _MARKERS[number % len(_MARKERS)], _DASHES[number % len(_DASHES)])
    return Style(
        name, colour, _MARKERS[variant % len(_MARKERS)], _VARIANTS[variant % len(_VARIANTS)]
    )


def ordered_style(name: str, place: int, count: int, variant: int = 0) -> Style:
    """The style of one of `count` series that have an order: a colour from dark to light."""
    share = place / max(count - 1, 1)
    colour = to_hex(colormaps["plasma"](_LIGHTEST * share))
    return replace(style(name, 0, variant), colour=colour)


def number_solvers(experiments: Iterable[Sequence[str]]) -> dict[str, int]:
    """Give each solver the lowest style number not used by any solver that it is drawn with."""
    rivals: dict[str, set[str]] = {}
    for solvers in experiments:
        for solver in solvers:
            rivals.setdefault(solver, set()).update(solvers)
    chosen: dict[str, int] = {}
    for solver, others in rivals.items():
        taken = {chosen[other] for other in others if other in chosen}
        chosen[solver] = next(index for index in range(len(others) + 1) if index not in taken)
    return chosen
