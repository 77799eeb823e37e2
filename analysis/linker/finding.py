"""Chooses the message that each message follows."""

from collections.abc import Sequence

from analysis.linker.links import Link, trace_roots
from analysis.model import Post

BEHIND, AHEAD = 1, 0


def link_talk(talk: Sequence[Post], start: int, stop: int) -> list[Link]:
    return [
        Link(post.thread or (talk[i - 1].ts if i and post.time - talk[i - 1].time < 1800 else post.ts))
        for i, post in enumerate(talk[start:stop], start)
    ]


def find_discussions(posts: Sequence[Post]) -> dict[str, str]:
    """The root of each post's discussion, by ts, for one channel's posts, oldest first."""
    talk = [post for post in posts if post.is_talk]
    heads = {post.thread for post in posts}
    links = {post.ts: post.thread or post.ts for post in posts if post.thread or post.ts in heads}
    links |= {post.ts: link.to for post, link in zip(talk, link_talk(talk, 0, len(talk)), strict=True)}
    return trace_roots(links, {})
