"""Works out what a post says, for those who will read it. Posting and correcting a post both come here."""

from dataclasses import dataclass, field
from hashlib import sha256

from analysis.schedule import Delivery, Purpose
from bot.digests.schedules import schedules
from bot.render.blocks import Reply
from bot.render.digest import digest_of, summary_reply
from bot.render.guides import greeting
from bot.render.status import with_gaps
from bot.render.text import literal
from bot.reports.digest import is_quiet
from bot.reports.topics import overview
from bot.slack.access import Access

SUMMARY_TOPICS = 7


@dataclass(frozen=True)
class Composed:
    reply: Reply | None  # None when there is nothing to say
    is_quiet: bool = False
    earliest: float = 0
    circles: list[tuple[str, int]] = field(default_factory=list)  # for the picture of the week

    @property
    def fingerprint(self) -> str:
        return sha256(repr((self.reply, self.circles)).encode()).hexdigest()


def compose(access: Access, delivery: Delivery, now: float) -> Composed:
    workspace, period = access.workspace, delivery.period
    if delivery.purpose == Purpose.GREETING:
        schedule = schedules(workspace, now).get((Purpose.DIGEST, delivery.target))  # none if the bot has just left
        return Composed(greeting(schedule, workspace.settings) if schedule else None)
    if delivery.purpose == Purpose.PERSONAL:
        reader = access.reader(delivery.target)
        found = overview(workspace, reader.audience, period, only=reader.joined, trends_at=now)
    else:
        found = overview(workspace, access.everyone_in(delivery.target), period, only=delivery.only, trends_at=now)
    if not found.discussions:
        return Composed(None, is_quiet=True)
    earliest = min(period.start, *(each.began for each in found.activities))
    if delivery.purpose in (Purpose.DIGEST, Purpose.PERSONAL):
        name = workspace.channels[delivery.target].name if delivery.purpose == Purpose.DIGEST else None
        return Composed(digest_of(found, name, delivery.zone), is_quiet(found), earliest)
    if not found.topics:
        return Composed(None, is_quiet=True)
    cards = found.topic_cards(found.topics[:SUMMARY_TOPICS])
    credit = f"Shared by {literal(workspace.people.get(delivery.asker, 'someone'))}" if delivery.asker else ""
    reply = with_gaps(summary_reply(found, cards, workspace.settings.command, credit), found.gaps)
    if delivery.purpose == Purpose.SHARE:
        return Composed(reply, False, earliest)
    return Composed(reply, is_quiet(found), earliest, [(c.label.title, len(c.topic.discussions)) for c in cards])
