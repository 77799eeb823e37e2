"""What began or went on while someone was away."""

from dataclasses import dataclass

from analysis.model import Activity
from bot.reports.topics import Overview
from storage.activity import discussions_mentioning, whole_discussions


@dataclass(frozen=True)
class CatchUp:
    involved: list[Activity]  # they took part, at any time, or were mentioned during the period
    rest: list[Activity]


def catch_up(overview: Overview, person: str | None) -> CatchUp:
    discussions = overview.discussions
    if person is None:
        return CatchUp([], discussions)
    db, channels = overview.workspace.db, {each.channel for each in overview.activities}
    continued = (each.discussion for each in discussions if each.began < overview.period.start)
    wholes = whole_discussions(db, channels, continued)
    mentioned = discussions_mentioning(db, channels, overview.period, f"<@{person}")
    took_part = {each.discussion for each in discussions if person in wholes.get(each.discussion, each).people}
    # A mention is worth reading even in small talk.
    small_talk = [each for each in overview.activities if each.is_chatter and each.discussion in mentioned]
    theirs = mentioned | took_part
    return CatchUp(
        [each for each in discussions if each.discussion in theirs] + small_talk,
        [each for each in discussions if each.discussion not in theirs],
    )
