"""Which discussion a message is in."""

from dataclasses import dataclass
from datetime import datetime, tzinfo

from analysis.errors import InputError
from analysis.model import Kind, Message, Period
from bot.audience import Audience
from bot.periods import parse_period
from bot.pipeline.linking import place_now
from bot.reports.cards import Card, Excerpt, card, cards, excerpts
from bot.reports.search import related
from bot.reports.topics import overview
from bot.workspace import Workspace
from storage.activity import whole_discussions
from storage.messages import find_message

RELATED = 3

_WHY_NONE: dict[str, str] = {
    Kind.BOT: "That is a bot's post that nobody replied to, so it is in no discussion.",
    Kind.NOTICE: "That is a notice, such as someone joining, so it is in no discussion.",
    Kind.PERSON: "That message says nothing to other people, so it is in no discussion.",
    Kind.DELETED: "That message was deleted.",
}


@dataclass(frozen=True)
class Placing:
    message: Message
    card: Card
    posts: list[Excerpt]
    position: int  # of the message among `posts`
    is_close_call: bool
    month: Period  # in which the topic has its title
    topic: int | None
    title: str  # or why there is none
    related: list[Card]


def which(workspace: Workspace, audience: Audience, channel: str, ts: str, zone: tzinfo | None) -> Placing | str:
    """The discussion, or why the message is in none. A message that the audience may not read is as one unknown."""
    message = find_message(workspace.db, channel, ts) if channel in audience.channels else None
    if message is None:
        raise InputError("No such message is stored in a channel that you and the bot can both read.")
    placed = place_now(workspace, message)
    if message.kind == Kind.DELETED or not placed.posts:
        return _WHY_NONE[message.kind]
    posted = datetime.fromtimestamp(float(ts), zone)
    month = parse_period(f"{posted:%Y-%m}", posted)
    topic, title = _topic(workspace, audience, placed.discussion, month)
    earlier = related(workspace, audience.channels, placed.posts, RELATED)
    return Placing(
        message,
        card(workspace, placed.posts),
        excerpts(workspace, placed.posts),
        sum(post.time < float(ts) for post in placed.posts),
        placed.is_close_call,
        month,
        topic,
        title,
        list(cards(workspace, earlier).values()),
    )


def _topic(workspace: Workspace, audience: Audience, discussion: int | None, month: Period) -> tuple[int | None, str]:
    whole = whole_discussions(workspace.db, audience.channels, [discussion] if discussion else [])
    activity = next(iter(whole.values()), None)
    if activity and activity.is_chatter:
        return None, "none, since it reads as small talk"
    if activity is None or activity.topic is None:
        return None, "none so far"
    found = overview(workspace, audience, month)
    topic = found.overlay.final(activity.topic)
    label = found.labels([topic]).get(topic)
    return (topic, label.title) if label else (None, "none so far")
