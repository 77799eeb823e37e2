"""Draws scores as line plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart; the markers do the same in print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888")
_MARKERS = "os^Dv<>P"

Points = Sequence[tuple[float, float]]


class Panel(NamedTuple):
    x_label: str
    y_label: str
    lines: Mapping[str, Points]
    title: str = ""


def save_plot(path: Path, panels: Sequence[Panel], title: str = "", order: Sequence[str] = ()) -> None:
    """Draw the panels side by side. A line keeps its colour in every plot that is given the same `order` of names."""
    names = list(dict.fromkeys([*order, *(name for panel in panels for name in panel.lines)]))
    figure = Figure(figsize=(1.5 + 4.5 * len(panels), 4), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        _draw(axes, panel, names)
    figure.suptitle(title)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)


def _draw(axes: Axes, panel: Panel, names: list[str]) -> None:
    for name, points in panel.lines.items():
        style = names.index(name) % len(_COLOURS)
        # A long curve, such as a ROC curve, would vanish under its markers.
        marker = _MARKERS[style] if len(points) <= 25 else ""
        x, y = [x for x, _ in points], [y for _, y in points]
        axes.plot(x, y, label=name, color=_COLOURS[style], marker=marker, markersize=4 if len(points) > 1 else 8)
        if len(points) == 1:
            axes.axhline(y[0], color=_COLOURS[style], linestyle=":")
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label, title=panel.title)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    if panel.lines:
        axes.legend(fontsize="small", framealpha=1)
