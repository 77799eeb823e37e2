"""Titles and keywords, worked out when they are asked for, from what one audience may see. None is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from heapq import nsmallest

from analysis.labels import Draft, Labeller, finish
from analysis.model import Activity, Label, Talk
from bot.progress import progress
from bot.workspace import Workspace
from storage.samples import sampled_messages

# These bound the work for a page of topics, whatever the period holds.
TOPIC_MESSAGES = 200
TOPIC_DISCUSSIONS = 40
BACKGROUND_MESSAGES = 1_800
BACKGROUND_MESSAGES_EACH = 12


def labels_for(
    workspace: Workspace, activities: Sequence[Activity], topics: Iterable[int], *, keywords: bool = True
) -> dict[int, Label]:
    """`activities` is all that one audience may see in one period. A topic with none of them is left out.

    A title does not depend on which other topics are asked for. The later keywords do, so as to repeat less.
    """
    members = defaultdict(list)
    for activity in activities:
        if activity.topic is not None:
            members[activity.topic].append(activity)
    wanted = members.keys() & topics
    if not wanted:
        return {}
    background = _background_sample(activities)
    talks = _talks(workspace, background, BACKGROUND_MESSAGES_EACH)
    labeller = Labeller(talks, _speakers(workspace, activities), keywords=keywords)

    @cache
    def draft(topic: int) -> Draft:
        return labeller.draft(_topic_sample(workspace, members[topic]))

    @cache
    def standing(topic: int) -> tuple[int, int]:
        return sum(each.messages for each in members[topic]), -topic

    def settled(topic: int) -> Draft:
        # A title goes to the larger of two topics. Only the likeliest rival for it is read, to bound the work.
        users = Counter(background[talk].topic for talk in labeller.talks_using(draft(topic).titles[0]))
        rivals = (other for other, _ in users.most_common() if other is not None and standing(other) > standing(topic))
        rival = next(rivals, None)
        return draft(topic) if rival is None else draft(topic).yielding(draft(rival).titles[0])

    largest_first = sorted(wanted, key=standing, reverse=True)
    return dict(zip(largest_first, finish(map(settled, progress(largest_first, "Naming", "topics"))), strict=True))


def _speakers(workspace: Workspace, activities: Sequence[Activity]) -> dict[str, str]:
    # Not everyone stored: an app called Google Calendar has a profile too.
    speakers = {person for activity in activities for person in activity.people}
    return {person: name for person, name in workspace.people.items() if person in speakers}


def _topic_sample(workspace: Workspace, members: Sequence[Activity]) -> list[Talk]:
    chosen = nsmallest(TOPIC_DISCUSSIONS, members, key=_draw)
    return _talks(workspace, chosen, _fair_share([_size(each, TOPIC_MESSAGES) for each in chosen], TOPIC_MESSAGES))


def _background_sample(activities: Sequence[Activity]) -> list[Activity]:
    chosen, room = [], BACKGROUND_MESSAGES
    for activity in nsmallest(BACKGROUND_MESSAGES, activities, key=_draw):
        if room > 0:
            chosen.append(activity)
            room -= _size(activity, BACKGROUND_MESSAGES_EACH)
    return chosen


def _size(activity: Activity, most: int) -> int:
    # A discussion is read from its start, and the length of one that began before the period is not known here.
    return min(activity.messages, most) if activity.began >= activity.first else most


def _draw(activity: Activity) -> tuple[int, str]:
    """A place in a shuffled order that depends on no database id, and stays as other discussions come and go."""
    return round(activity.began * 1e6) * 0x9E3779B97F4A7C15 % 2**64, activity.channel


def _fair_share(sizes: Sequence[int], total: int) -> int:
    """The most that any one may have of `total`, when the small ones leave what they do not need to the large."""
    sharing = len(sizes)
    for size in sorted(sizes)[:-1]:
        if size * sharing >= total:
            break
        total, sharing = total - size, sharing - 1
    return total // sharing


def _talks(workspace: Workspace, activities: Sequence[Activity], most_each: int) -> list[Talk]:
    found = sampled_messages(workspace.db, (each.discussion for each in activities), most_each)
    return [workspace.posts(messages) for messages in found]
