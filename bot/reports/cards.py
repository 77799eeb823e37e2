"""A discussion as it is shown in a list: what it opened with, how it ended, and who took part."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from analysis.model import Activity, Post, Talk
from analysis.quotes import Quote, open_question, opening, outcome
from bot.workspace import Workspace


@dataclass(frozen=True)
class Excerpt:
    author: str
    text: str
    link: str
    ts: str

    @property
    def time(self) -> float:
        return float(self.ts)


@dataclass(frozen=True)
class Card:
    channel: str  # its name
    opening: Excerpt
    outcome: Excerpt | None
    people: list[str]  # names, in order of first appearance
    messages: int
    last: float


def cards(workspace: Workspace, discussions: Sequence[Activity], *, questions: bool = False) -> dict[int, Card]:
    """By discussion, in the order given. With `questions`, each opens with the question left unanswered."""
    talks = workspace.talks(each.discussion for each in discussions)
    return {
        each.discussion: card(workspace, talks[each.discussion], question=questions)
        for each in discussions
        if each.discussion in talks
    }


def card(workspace: Workspace, talk: Talk, *, question: bool = False) -> Card:
    spoken = [post for post in talk if post.is_talk]
    settled = outcome(talk)
    return Card(
        workspace.channels[talk[0].channel].name,
        _quoted(workspace, (question and open_question(talk)) or opening(talk)),
        _quoted(workspace, settled) if settled else None,
        list({post.author: post.author_name for post in spoken if post.author}.values()),
        len(spoken),
        (spoken or talk)[-1].time,
    )


def excerpts(workspace: Workspace, posts: Iterable[Post]) -> list[Excerpt]:
    return [_quoted(workspace, Quote(post, post.text or post.code)) for post in posts]


def _quoted(workspace: Workspace, quote: Quote) -> Excerpt:
    return Excerpt(quote.post.author_name, quote.sentence, workspace.link(quote.post), quote.post.ts)
