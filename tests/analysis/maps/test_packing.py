from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.maps.packing import pack, pack_into

sizes = st.lists(st.integers(1, 20) | st.integers(1, 50_000), min_size=1, max_size=40)


def overlap(circles):
    return any(abs(a.centre - b.centre) < a.radius + b.radius for a, b in combinations(circles, 2))


@given(sizes)
def test_circles_lie_apart_in_the_unit_circle_with_areas_in_proportion(sizes):
    circles = pack(sizes)
    assert not overlap(circles)
    assert all(abs(centre) + radius <= 1 for centre, radius in circles)
    unit_area = circles[0].radius ** 2 / sizes[0]
    assert [radius**2 for _, radius in circles] == pytest.approx([size * unit_area for size in sizes])


@given(sizes)
def test_circles_fill_a_frame_to_one_pair_of_its_edges(sizes):
    circles = pack_into(sizes, 6, 4)
    assert not overlap(circles)
    reach = max(max((abs(at.real) + radius) / 3, (abs(at.imag) + radius) / 2) for at, radius in circles)
    assert reach == pytest.approx(1)


def test_little_room_is_wasted():
    assert sum(radius**2 for _, radius in pack(range(1, 100))) > 0.6


def test_nothing_packs_to_nothing():
    assert pack([]) == pack_into([], 1, 1) == []
