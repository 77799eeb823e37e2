import numpy as np
import pytest

from analysis.model import DAY
from analysis.topics.continuity import postponed_moves
from analysis.topics.model import Member, Membership, Sketch


@pytest.mark.parametrize(("late", "moves"), [(0, 1), (1, 1), (8, 8)])
def test_only_a_backfill_lifts_the_daily_limit_on_moves(late, moves):
    old = Sketch(0, 2, 2, "en", b"", b"", b"")
    window = [Member(0, old, Membership(1))] * 20 + [Member(0, old)] * late + [Member(0, old._replace(time=2 * DAY))]
    size = len(window)
    assert len(postponed_moves(window, [2] * size, np.zeros((size, size), np.float32))) == 20 - moves
