"""What people have corrected or chosen, and what that comes to for one audience."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum


class Action(StrEnum):
    RENAME = "rename"  # `value` is the name
    MERGE = "merge"  # `value` is the topic merged into
    MUTE_FOR_ALL = "mute_for_all"
    MUTE = "mute"
    FOLLOW = "follow"
    MOVE = "move"  # the message at `ts` joins the discussion of the message at `value`


PERSONAL = frozenset({Action.MUTE, Action.FOLLOW})
FOR_ADMINS = frozenset({Action.MERGE, Action.MUTE_FOR_ALL})


@dataclass(frozen=True)
class Correction:
    action: Action
    person: str
    made: float
    channels: frozenset[str]
    topic: int | None = None
    ts: str | None = None
    value: str = ""
    id: int = 0


@dataclass(frozen=True)
class Overlay:
    """The corrections in force. Apart from `merged`, it is keyed by the topics that merging leaves."""

    merged: dict[int, int] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    muted: set[int] = field(default_factory=set)
    followed: set[int] = field(default_factory=set)

    def final(self, topic: int) -> int:
        return self.merged.get(topic, topic)


def overlay_for(corrections: Iterable[Correction], channels: frozenset[str], person: str | None) -> Overlay:
    """`corrections` come oldest first. A name is seen only by those who may read all it was given for."""
    on_topics = [(c.topic, c) for c in corrections if c.topic is not None]
    overlay = Overlay()
    for topic, correction in on_topics:
        if correction.action == Action.MERGE:
            source, target = overlay.final(topic), overlay.final(int(correction.value))
            overlay.merged.update({old: target for old, new in overlay.merged.items() if new == source})
            overlay.merged[source] = target
    for topic, correction in on_topics:
        action, is_own = correction.action, correction.person == person
        if action == Action.RENAME and correction.channels <= channels and overlay.final(topic) == topic:
            overlay.names[topic] = correction.value
        elif action == Action.MUTE_FOR_ALL or (action == Action.MUTE and is_own):
            overlay.muted.add(overlay.final(topic))
        elif action == Action.FOLLOW and is_own:
            overlay.followed.add(overlay.final(topic))
    return overlay
