"""Draws scores as line plots. Pillow does it, because Matplotlib would add 80 MB to the install."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]

# Okabe and Ito's colours, which colour-blind readers can tell apart. The markers' shapes do the same in print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888")
_SIDES_AND_TURNS = ((20, 0), (4, 0), (3, 0), (4, 45), (3, 180), (3, 90), (3, 270), (5, 0))
# A longer curve, such as a ROC curve, would vanish under its markers.
MAX_MARKERS = 25
MAX_STEPS = 6

# In pixels of a drawing that is halved when saved, since Pillow does not smooth lines.
WIDTH, LEFT, RIGHT, TOP, BOTTOM, LEGEND_TOP, ROW = 1000, 130, 950, 150, 730, 860, 38


class Panel(NamedTuple):
    x_label: str
    y_label: str
    lines: Mapping[str, Sequence[Point]]
    title: str = ""


def save_plot(path: Path, panels: Sequence[Panel], title: str = "", order: Sequence[str] = ()) -> None:
    """Draw the panels side by side. A line keeps its colour in every plot that is given the same `order` of names."""
    names = list(dict.fromkeys([*order, *(name for panel in panels for name in panel.lines)]))
    height = LEGEND_TOP + ROW * max(ceil(len(panel.lines) / 2) for panel in panels)
    figure = Image.new("RGB", (WIDTH * len(panels), height), "white")
    for column, panel in enumerate(panels):
        image = Image.new("RGB", (WIDTH, height), "white")
        _draw(ImageDraw.Draw(image), panel, names)
        figure.paste(image, (WIDTH * column, 0))
    _write(ImageDraw.Draw(figure), (figure.width / 2, 35), title, size=30)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.reduce(2).save(path)


def ticks(values: Sequence[float]) -> list[float]:
    """Round numbers, evenly spaced, from at most the least of `values` to at least the greatest."""
    low, high = min(values, default=0), max(values, default=0)
    if high - low < 1e-9:
        low, high = low - 0.5, high + 0.5
    least_step = (high - low) / MAX_STEPS
    power = 10.0 ** floor(log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    return [step * count for count in range(floor(low / step), ceil(high / step) + 1)]


def _draw(pen: ImageDraw.ImageDraw, panel: Panel, names: list[str]) -> None:
    xs, ys = (ticks([point[axis] for line in panel.lines.values() for point in line]) for axis in (0, 1))

    def place(x: float, y: float) -> Point:
        across, up = (x - xs[0]) / (xs[-1] - xs[0]), (y - ys[0]) / (ys[-1] - ys[0])
        return LEFT + across * (RIGHT - LEFT), BOTTOM - up * (BOTTOM - TOP)

    for x in xs:
        pen.line([place(x, ys[0]), place(x, ys[-1])], "#DDDDDD", 2)
        _write(pen, (place(x, 0)[0], BOTTOM + 28), f"{x:,g}")
    for y in ys:
        pen.line([place(xs[0], y), place(xs[-1], y)], "#DDDDDD", 2)
        _write(pen, (LEFT - 16, place(0, y)[1]), f"{y:,g}", "rm")
    _write(pen, ((LEFT + RIGHT) / 2, BOTTOM + 72), panel.x_label)
    _write(pen, (LEFT, TOP - 36), ": ".join(filter(None, (panel.title, panel.y_label))), "lm", 28)
    for entry, (name, points) in enumerate(panel.lines.items()):
        style = names.index(name) % len(_COLOURS)
        _curve(pen, [place(*point) for point in points], style)
        x, y = LEFT + entry % 2 * (RIGHT - LEFT) / 2, LEGEND_TOP + entry // 2 * ROW
        _curve(pen, [(x, y)], style)
        _write(pen, (x + 26, y), name, "lm")


def _curve(pen: ImageDraw.ImageDraw, points: list[Point], style: int) -> None:
    if len(points) > 1:
        pen.line(points, _COLOURS[style], 4, "curve")
    for point in points if len(points) <= MAX_MARKERS else []:
        pen.regular_polygon((*point, 8 if len(points) > 1 else 13), *_SIDES_AND_TURNS[style], _COLOURS[style])


def _write(pen: ImageDraw.ImageDraw, at: Point, text: str, anchor: str = "mm", size: int = 25) -> None:
    pen.text(at, text, "#222222", ImageFont.load_default(size), anchor)
