"""Topics for talks that are held in memory."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import count

from analysis.model import Talk
from analysis.topics.model import CHATTER, Member, Membership
from analysis.topics.regrouping import NEIGHBOURHOOD, Grouping
from analysis.topics.sketching import sketch_talks


def find_topics(talks: Sequence[Talk]) -> list[Membership]:
    """One membership for each talk, as a new store would give it. An incoherent topic reads as none."""
    members = [Member(index, sketch) for index, sketch in enumerate(sketch_talks(talks)) if sketch]
    members.sort(key=lambda member: member.sketch.time)

    def nearby(time: float) -> list[Member]:
        return nsmallest(NEIGHBOURHOOD, members, key=lambda member: abs(member.sketch.time - time))

    grouping = Grouping(lambda indices: {index: talks[index] for index in indices})
    list(grouping.regroup({member.discussion: member.sketch.time for member in members}, nearby, count(1)))
    found = [grouping.memberships.get(index, CHATTER) for index in range(len(talks))]
    return [Membership() if one.topic and not grouping.verdicts[one.topic] else one for one in found]
