"""The audience rule: an answer draws only on channels that every one of its readers may read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from analysis.model import Channel


@dataclass(frozen=True)
class Audience:
    channels: frozenset[str]
    person: str | None = None  # set when the audience is one person, whose own mutes then apply


def audience_of(
    stored: Mapping[str, Channel],
    *,
    joined: Iterable[str],
    public: Iterable[str],
    are_full_members: bool,
    person: str | None = None,
) -> Audience:
    """Readers may read the channels that all of them have `joined`. Full members may also read `public` ones.

    It fails closed: a channel counts as public only if the caller vouches for it and the store agrees.
    """
    open_to_them = {id for id in public if id in stored and not stored[id].is_private} if are_full_members else set()
    return Audience(frozenset(open_to_them.union(joined).intersection(stored)), person)


def whole_store(stored: Mapping[str, Channel]) -> Audience:
    """Whoever holds the database file can read all of it anyway."""
    return Audience(frozenset(stored))


def trusting_flags(stored: Mapping[str, Channel], channel: Channel) -> Audience:
    """Everyone in `channel`, when Slack cannot be asked."""
    return audience_of(stored, joined=[channel.id], public=stored, are_full_members=not channel.is_shared)
