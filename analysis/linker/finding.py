"""Chooses the message that each message follows."""

from collections.abc import Sequence

import numpy as np

from analysis.linker.choices import AHEAD, Surroundings
from analysis.linker.draft import chunks, make_draft
from analysis.linker.links import Link, trace_roots
from analysis.linker.model import Model, load_model
from analysis.linker.pairs import WINDOW, relate
from analysis.linker.reading import read
from analysis.model import Post

__all__ = ["AHEAD", "BEHIND", "find_discussions", "link_talk"]

# A link depends on the draft of the window before it, and that draft on one more window.
BEHIND = 2 * WINDOW
# Messages linked at a time. It bounds memory; the context around each batch adds a tenth to the work.
BATCH = 2_500
# A choice is a close call when the runner-up is at least this likely, relative to the winner.
CLOSE_CALL_RATIO = 0.5


def find_discussions(posts: Sequence[Post], model: Model | None = None) -> dict[str, str]:
    """The root of each post's discussion, by ts, for one channel's posts, oldest first.

    Posts that are not talk are left out, unless they are part of a thread.
    """
    talk = [post for post in posts if post.is_talk]
    heads = {post.thread for post in posts}
    links = {post.ts: post.thread or post.ts for post in posts if post.thread or post.ts in heads}
    links |= {post.ts: link.to for post, link in zip(talk, link_talk(talk, 0, len(talk), model), strict=True)}
    return trace_roots(links, {})


def link_talk(talk: Sequence[Post], start: int, stop: int, model: Model | None = None) -> list[Link]:
    """The links of `talk[start:stop]`. Each depends on at most BEHIND posts before it and AHEAD after it."""
    links = [Link(post.thread or post.ts) for post in talk[start:stop]]
    for first in range(start, stop, BATCH):
        unthreaded = [index for index in range(first, min(stop, first + BATCH)) if not talk[index].thread]
        for index, link in zip(unthreaded, _choose(talk, unthreaded, model), strict=True):
            links[index - start] = link
    return links


def _choose(talk: Sequence[Post], indices: list[int], model: Model | None) -> list[Link]:
    if not indices:
        return []
    model = model or load_model()
    offset = max(0, indices[0] - BEHIND)
    talk, messages = talk[offset : indices[-1] + 1 + AHEAD], np.array(indices) - offset
    reading = read(talk, model.lexicon)
    pairs = relate(reading, max(0, messages[0] - WINDOW))
    surroundings = Surroundings(reading, pairs, make_draft(reading, pairs, model.replies))
    links = []
    for chunk in chunks(messages):
        candidates = surroundings.candidates(chunk)
        chances = model.choices.choose(candidates.features, candidates.allowed)
        chosen = candidates.messages[np.arange(len(chunk)), chances.argmax(axis=1)]
        runner_up, winner = np.sort(chances, axis=1)[:, -2:].T
        is_close = runner_up >= CLOSE_CALL_RATIO * winner
        links += [Link(talk[index].ts, close) for index, close in zip(chosen.tolist(), is_close.tolist(), strict=True)]
    return links
