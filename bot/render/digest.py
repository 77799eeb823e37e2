"""The digest of discussions, and the weekly summary of topics."""

from datetime import tzinfo

from bot.render.blocks import Block, Reply, context, fitting, header, notice, section
from bot.render.discussions import card_block, opener
from bot.render.status import with_gaps
from bot.render.text import counted, day, dotted, listed, literal
from bot.render.topics import overview_head, topic_block, trend_mark
from bot.reports.digest import Digest, digest
from bot.reports.topics import Overview, TopicCard


def digest_of(found: Overview, channel_name: str | None, zone: tzinfo | None) -> Reply:
    """Without a `channel_name`, it is one person's digest of their channels."""
    if not found.discussions:
        return with_gaps(notice(f"I have no discussions for this digest ({found.period.name})."), found.gaps)
    return with_gaps(digest_reply(digest(found), channel_name, zone, found.workspace.settings.command), found.gaps)


def digest_reply(digest: Digest, channel_name: str | None, zone: tzinfo | None, command: str) -> Reply:
    place = f"#{channel_name}" if channel_name else "your channels"
    head = [
        header(f"Digest of {place}: {digest.period.name}"),
        context(dotted(counted(digest.discussions, "discussion"), counted(digest.people, "person"))),
    ]
    ending = fitting(head, [*_questions(digest, zone), *_rising(digest)])
    main = fitting(head + ending, (card_block(card, zone, with_channel=not channel_name) for card in digest.main))
    left_out = digest.discussions - len(main) - len(digest.questions)
    foot = dotted(
        f"{counted(left_out, 'more discussion')}: `{command} catch-up`" if left_out > 0 else None,
        f"Change or stop this digest: `{command} digest{'' if channel_name else ' me'}`",
    )
    return Reply(literal(f"Digest of {place}: {digest.period.name}", 150), [*head, *main, *ending, context(foot)])


def summary_reply(overview: Overview, topics: list[TopicCard], command: str, credit: str = "") -> Reply:
    """Numbered, as the circles in the picture of the week are."""
    place = f" in #{overview.workspace.channels[min(overview.channels)].name}" if len(overview.channels) == 1 else ""
    head = overview_head(overview, place)
    command = f"{command} {overview.period.name}" if credit else command
    shown = fitting(head, (topic_block(card, overview, number=number) for number, card in enumerate(topics, 1)))
    left_out = len(overview.topics) - len(shown)
    foot = dotted(credit, f"{counted(left_out, 'more topic')}: `{command}`" if left_out else f"More: `{command}`")
    return Reply(f"Topics: {overview.period.name}", [*head, *shown, context(foot)])


def _questions(digest: Digest, zone: tzinfo | None) -> list[Block]:
    lines = [f"• {opener(card)}  {dotted(listed(card.people), day(card.last, zone))}" for card in digest.questions]
    return [section("\n".join(["*Still waiting for an answer*", *lines]))] if lines else []


def _rising(digest: Digest) -> list[Block]:
    lines = [
        "• " + dotted(literal(title), counted(len(topic.discussions), "discussion"), trend_mark(topic))
        for title, topic in digest.rising
    ]
    return [section("\n".join(["*New or growing topics*", *lines]))] if lines else []
