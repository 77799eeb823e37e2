"""The data types that every package shares.

Types made by the million are named tuples: they are several times cheaper to build than frozen dataclasses.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

DAY = 86_400

DiscussionMethod = Literal["linker", "vsm", "lsa", "wcd", "wmd", "blend-wcd", "blend-wmd"]
TopicMethod = Literal["clusters", "lda", "lda-messages"]


class Kind(StrEnum):
    PERSON = "person"
    BOT = "bot"
    NOTICE = "notice"  # joins, renames and the like
    DELETED = "deleted"  # holds no text; kept so that a late copy cannot revive the message


class Message(NamedTuple):
    """One stored record, with its text as it was typed."""

    channel: str
    ts: str  # seconds since 1970, as text; unique within the channel
    author: str  # empty when unknown
    text: str
    thread: str | None = None  # the ts of the parent, on replies only
    kind: str = Kind.PERSON
    bot: str = ""  # the id of the bot that posted it
    edited: float = 0.0


class Post(NamedTuple):
    """A message made ready for analysis: no markup is left."""

    channel: str
    ts: str
    time: float
    author: str
    text: str  # as a reader sees it, with names and links but no code blocks: what gets quoted
    prose: str  # the author's own words, without mentions, links, emoji or code blocks: what gets counted
    thread: str | None = None
    is_talk: bool = True  # false for bots, notices and deleted messages
    author_name: str = ""
    mentions: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    code: str = ""
    link_labels: tuple[str, ...] = ()  # the parts of `prose` that label a link


# The posts of one discussion, oldest first.
Talk = Sequence[Post]


class Activity(NamedTuple):
    """What one discussion amounted to within a period."""

    discussion: int
    channel: str
    topic: int | None
    is_chatter: bool
    began: float  # may lie before the period
    first: float
    last: float
    messages: int
    people: tuple[str, ...]
    awaits_topic: bool = False


@dataclass(frozen=True)
class Channel:
    id: str
    name: str
    is_private: bool = False
    is_shared: bool = False  # with another organisation
    is_archived: bool = False


@dataclass(frozen=True)
class Person:
    id: str
    name: str


@dataclass(frozen=True)
class Label:
    """What a topic is called, for one audience."""

    title: str
    keywords: tuple[str, ...]


@dataclass(frozen=True)
class Period:
    """From `start` up to, but not including, `end`, in seconds since 1970."""

    start: float
    end: float
    name: str = ""


def is_talk(message: Message, human_bots: frozenset[str]) -> bool:
    """Whether a person said this. A bridge relays people as bot posts, so it can be named as human."""
    if message.kind == Kind.BOT:
        return message.bot in human_bots or message.author in human_bots
    return message.kind == Kind.PERSON and bool(message.author or message.text)
