"""Picks the sentences that stand for a discussion. Every quote is a verbatim part of a post."""

from typing import NamedTuple

from analysis.model import Post, Talk


class Quote(NamedTuple):
    post: Post
    sentence: str


def opening(talk: Talk) -> Quote:
    return Quote(talk[0], talk[0].text.partition("\n")[0][:240])


def outcome(talk: Talk) -> Quote | None:
    return None


def open_question(talk: Talk) -> Quote | None:
    return opening(talk) if len({post.author for post in talk}) == 1 and "?" in talk[0].prose else None
