"""The data types of grouping. They hold bytes, not arrays, so that storage needs no numeric library."""

from typing import NamedTuple


class Sketch(NamedTuple):
    """All that grouping needs of one discussion. It depends on no other discussion, and holds no words."""

    time: float  # when someone last spoke
    messages: int
    people: int
    language: str
    terms: bytes  # uint32 hashes
    weights: bytes  # a float16 for each term
    meaning: bytes  # an int8 embedding


class Membership(NamedTuple):
    topic: int | None = None
    is_chatter: bool = False
    moved: float = 0.0  # the time of the newest talk around it when it last left a topic


CHATTER = Membership(is_chatter=True)


class Member(NamedTuple):
    """A discussion, and where it stands. One that was never grouped has no membership."""

    discussion: int
    sketch: Sketch
    membership: Membership | None = None

    @property
    def topic(self) -> int | None:
        return self.membership.topic if self.membership else None
