"""The answer to "which discussion is this message in?"."""

from datetime import tzinfo

from bot.render.blocks import Block, context, header, section
from bot.render.discussions import opener, said
from bot.render.text import counted, day, dotted, listed, literal, moment
from bot.reports.which import Placing

MESSAGES_SHOWN = 8


def which_blocks(placing: Placing, zone: tzinfo | None, most: int = MESSAGES_SHOWN) -> list[Block]:
    card = placing.card
    began, ended = moment(placing.posts[0].time, zone), moment(card.last, zone)
    summary = [
        f"*{opener(card)}*",
        f"↳ {said(card.outcome, 200)}" if card.outcome else None,
        f"*People:* {listed(card.people, 8)}" if card.people else None,
        f"*When:* {began}" + ("" if began == ended else f" to {ended.removeprefix(began[:-5])}"),
        f"*Topic:* {literal(placing.title)}",
    ]
    blocks = [header(f"A discussion in #{card.channel}"), section("\n".join(filter(None, summary)))]
    if placing.is_close_call:
        blocks.append(context("This was a close call: the message could belong elsewhere."))
    earlier = [
        f"• {opener(c, 110)}  {dotted('#' + literal(c.channel), day(c.opening.time, zone))}" for c in placing.related
    ]
    related = [section("\n".join(["*Related, from earlier*", *earlier]))] if earlier else []
    return [*blocks, *_messages(placing, most), *related]


def _messages(placing: Placing, most: int) -> list[Block]:
    """Those around the one that was asked about."""
    total = len(placing.posts)
    start = max(0, min(placing.position - most // 2, total - most))
    stop = min(start + most, total)
    lines = [
        f"{'▶' if index == placing.position else '•'} {said(placing.posts[index], 100)}" for index in range(start, stop)
    ]
    title = counted(total, "message") if total <= most else f"Messages {start + 1} to {stop} of {total:,}"
    parts = [lines[index : index + MESSAGES_SHOWN] for index in range(0, len(lines), MESSAGES_SHOWN)]
    return [section("\n".join(part if number else [f"*{title}*", *part])) for number, part in enumerate(parts)]
