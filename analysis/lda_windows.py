"""Chooses the stretch of history that LDA is fitted on, and tells which of its topics carry on earlier ones."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate

from analysis.model import Activity
from analysis.topics.model import Membership

# About two months of a busy workspace: enough for LDA, and little enough to fit again at every change.
WINDOW_MESSAGES = 10_000
# A window begins with this much talk that is placed already, which is how ids pass from one to the next.
OVERLAP_MESSAGES = 3_000
# A topic carries on an earlier one if they have this share of the larger one's common discussions.
MIN_SHARED = 0.25


def window_around(history: Sequence[Activity], time: float) -> tuple[int, int]:
    """The slice of `history`, which is oldest first, to fit for a discussion begun at `time`. It ends after `time`."""
    times = [activity.began for activity in history]
    before = [0, *accumulate(activity.messages for activity in history)]
    start = min(before[bisect_left(times, time)] - OVERLAP_MESSAGES, before[-1] - WINDOW_MESSAGES)
    after = max(bisect_left(before, max(start, 0) + WINDOW_MESSAGES), bisect_right(times, time))
    return bisect_left(before, start), min(after, len(history))


def carry_ids(found: Mapping[int, Membership], earlier: Mapping[int, int | None]) -> dict[int, int]:
    """The earlier id of each found topic that has one, largest overlap first. Both are keyed by discussion."""
    pairs = [
        (membership.topic, id)
        for discussion, membership in found.items()
        if membership.topic is not None and (id := earlier.get(discussion)) is not None
    ]
    topic_sizes, id_sizes = Counter(topic for topic, _ in pairs), Counter(id for _, id in pairs)
    carried: dict[int, int] = {}
    for (topic, id), shared in Counter(pairs).most_common():
        is_free = topic not in carried and id not in carried.values()
        if is_free and shared >= MIN_SHARED * max(topic_sizes[topic], id_sizes[id]):
            carried[topic] = id
    return carried
