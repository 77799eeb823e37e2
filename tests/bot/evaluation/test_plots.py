import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bot.evaluation.plots import BOTTOM, LEFT, RIGHT, TOP, Panel, save_plot, ticks


def test_ticks_are_round_numbers():
    assert ticks([0.022, 0.071]) == pytest.approx([0.02, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08])
    assert ticks([-8.4, -7.1]) == [-8.5, -8, -7.5, -7]


@given(st.lists(st.floats(-1e4, 1e4), max_size=4))
def test_a_few_ticks_span_any_values(values):
    found = ticks(values)

    assert 2 <= len(found) <= 9
    assert all(found[0] - 1e-9 <= value <= found[-1] + 1e-9 for value in values)


def test_a_rising_line_is_drawn_from_corner_to_corner_in_the_colour_of_its_name(tmp_path):
    panel = Panel("x", "y", {"second": [(0, 0), (10, 1)], "empty": []})

    save_plot(tmp_path / "new" / "plot.png", [panel], order=["first", "second"])

    pixels = np.asarray(Image.open(tmp_path / "new" / "plot.png"))
    corners = [pixels[y // 2, x // 2].tobytes().hex() for x, y in ((LEFT, BOTTOM), (RIGHT, TOP), (LEFT + 9, TOP + 9))]
    assert corners == ["d55e00", "d55e00", "ffffff"]
