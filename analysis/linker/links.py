"""Each message follows one earlier message, or none. A discussion is a tree of such links."""

from collections.abc import Mapping
from typing import NamedTuple


class Link(NamedTuple):
    to: str  # the ts of the message that this one follows; its own, if it starts a discussion
    is_close_call: bool = False


def trace_roots(links: Mapping[str, str], known: Mapping[str, str]) -> dict[str, str]:
    """The root that each message's links lead to. `known` gives the roots of messages outside `links`.

    A message that is in neither, such as a thread's missing parent, is a root.
    """
    roots: dict[str, str] = {}
    for ts in sorted(links, key=float):
        to = links[ts]
        roots[ts] = roots.get(to, to) if to in links else known.get(to, to)
    return roots
