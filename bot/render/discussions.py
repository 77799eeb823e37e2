"""Discussions, in lists and on their own."""

from datetime import tzinfo

from bot.render.blocks import Block, section
from bot.render.text import counted, dotted, link, listed, literal, span
from bot.reports.cards import Card, Excerpt


def card_block(card: Card, zone: tzinfo | None, *, with_channel: bool = True, mark: str | None = None) -> Block:
    facts = dotted(
        mark,
        f"#{literal(card.channel)}" if with_channel else None,
        listed(card.people),
        counted(card.messages, "message") if card.messages > 1 else None,
        span(card.opening.time, card.last, zone),
    )
    outcome = [f"↳ {said(card.outcome, 200)}"] if card.outcome else []
    return section("\n".join([f"*{opener(card)}*", *outcome, facts]))


def opener(card: Card, limit: int = 160) -> str:
    return link(card.opening.link, card.opening.text, limit)


def said(excerpt: Excerpt, limit: int) -> str:
    return f"{literal(excerpt.author, 32) or 'Someone'}: {link(excerpt.link, excerpt.text, limit)}"
