"""Packs circles side by side, after Wang et al., "Visualization of large hierarchical data by circle packing" (2006).

Each new circle is set against two neighbours on the front, the ring of circles around those already placed.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

# Around each circle, as a share of the mean radius.
_GAP = 0.05
# Which of these fills a frame best depends on the sizes, so each is tried.
_STRETCHES = (1.0, 1.25, 1.5, 2.0, 2.5, 3.0)
# Touching circles overlap by rounding error alone.
_TOLERANCE = 1e-6
# The last step is under a thousandth of the radius.
_CENTRING_STEPS, _CENTRING_DECAY = 40, 0.85


class Circle(NamedTuple):
    centre: complex
    radius: float


def pack(sizes: Sequence[float], stretch: float = 1.0) -> list[Circle]:
    """One circle for each positive size, with area in proportion to it, all inside the unit circle.

    The largest lie in the middle, and a `stretch` above 1 spreads the rest sideways. Time grows as n to the 1.5.
    """
    if not sizes:
        return []
    radii = [math.sqrt(size) for size in sizes]
    margin = _GAP * sum(radii) / len(radii)
    placed: dict[int, Circle] = {}
    front: list[Circle] = []
    for index in sorted(range(len(radii)), key=lambda index: -radii[index]):
        front = _grown(front, radii[index] + margin, stretch)
        placed[index] = front[-1]
    middle, reach = _enclosing(list(placed.values()))
    return [Circle((placed[index].centre - middle) / reach, radius / reach) for index, radius in enumerate(radii)]


def pack_into(sizes: Sequence[float], width: float, height: float) -> list[Circle]:
    """As `pack`, but filling a rectangle whose middle is at 0."""
    if not sizes:
        return []
    trials = (_fitted(pack(sizes, stretch), width, height) for stretch in _STRETCHES)
    return max(trials, key=lambda circles: circles[0].radius)


def _fitted(circles: list[Circle], width: float, height: float) -> list[Circle]:
    left, right = min(c.centre.real - c.radius for c in circles), max(c.centre.real + c.radius for c in circles)
    top, bottom = min(c.centre.imag - c.radius for c in circles), max(c.centre.imag + c.radius for c in circles)
    middle, scale = complex(left + right, top + bottom) / 2, min(width / (right - left), height / (bottom - top))
    return [Circle((centre - middle) * scale, radius * scale) for centre, radius in circles]


def _grown(front: list[Circle], radius: float, stretch: float) -> list[Circle]:
    """The front with a new circle at its end, set as near to the middle as the front allows."""
    if len(front) < 2:
        return [*front, Circle(front[0].centre + front[0].radius + radius if front else 0j, radius)]
    places = [_touching(front[index - 1], circle, radius).centre for index, circle in enumerate(front)]
    distances = [math.hypot(place.real / stretch, place.imag) for place in places]
    nearest = distances.index(min(distances))
    front = front[nearest:] + front[:nearest]
    while True:
        new = _touching(front[-1], front[0], radius)
        hits = [
            index
            for index, (centre, other) in enumerate(front[1:-1], start=1)
            if abs(centre - new.centre) < other + radius - _TOLERANCE
        ]
        if not hits:
            return [*front, new]
        # Lean on the circle in the way instead, and shut in the shorter stretch of the front that this skips.
        ahead, behind = front[: hits[0]], front[hits[-1] + 1 :]
        front = front[hits[0] :] if _length(ahead) <= _length(behind) else front[: hits[-1] + 1]


def _length(circles: list[Circle]) -> float:
    return sum(circle.radius for circle in circles)


def _touching(one: Circle, other: Circle, radius: float) -> Circle:
    """The circle that touches both, on the outer side of the front."""
    between = other.centre - one.centre
    distance, to_one, to_other = abs(between), one.radius + radius, other.radius + radius
    along = (distance**2 + to_one**2 - to_other**2) / (2 * distance)
    across = math.sqrt(max(to_one**2 - along**2, 0))
    return Circle(one.centre + between / distance * complex(along, -across), radius)


def _enclosing(circles: list[Circle]) -> Circle:
    """A circle around them all, made nearly the smallest by ever shorter steps towards the farthest."""
    middle, step = 0j, 0.3
    for _ in range(_CENTRING_STEPS):
        farthest = max(circles, key=lambda circle: abs(circle.centre - middle) + circle.radius)
        middle += (farthest.centre - middle) * step
        step *= _CENTRING_DECAY
    return Circle(middle, max(abs(centre - middle) + radius for centre, radius in circles))
