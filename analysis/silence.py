"""The baseline that the linker has to beat: a new discussion starts after a silence in the channel."""

from collections.abc import Sequence
from math import inf

from analysis.linker.links import trace_roots
from analysis.model import Post


def split_at_silences(posts: Sequence[Post], seconds: float) -> dict[str, str]:
    """The root of each post's discussion, by ts, for one channel's posts, oldest first. Threads stay whole."""
    heads = {post.thread for post in posts}
    links, previous, previous_time = {}, "", -inf
    for post in posts:
        if post.thread:
            links[post.ts] = post.thread
        elif post.is_talk:
            links[post.ts] = previous if post.time - previous_time <= seconds else post.ts
            previous, previous_time = post.ts, post.time
        elif post.ts in heads:
            links[post.ts] = post.ts
    return trace_roots(links, {})
