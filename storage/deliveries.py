"""The record of what the bot has posted, and of which posts may hold text that was since taken back."""

import json
from collections.abc import Sequence
from typing import Any
from zoneinfo import ZoneInfo

from analysis.model import Period
from analysis.schedule import Delivery, Purpose, Receipt
from storage.database import Database, as_list, transaction

POSTED, QUIET = "posted", "quiet"

_DELIVERY = "purpose, target, slot, period_start, period_end, period_name, zone, only, asker"
_THIS = "purpose = :purpose AND target = :target AND slot = :slot"
_WIDE_POSTS = "purpose IN ('summary', 'share') AND target = ?"


def is_owed(db: Database, delivery: Delivery) -> bool:
    """Not if its slot is taken, nor if a later period has gone out, as after a change of day or of the clock."""
    return not db.execute(
        """SELECT 1 FROM deliveries WHERE purpose = :purpose AND target = :target
        AND (slot = :slot OR (purpose != 'share' AND period_end >= :end))""",
        _key(delivery) | {"end": delivery.period.end},
    ).fetchone()


def covered_until(db: Database, delivery: Delivery) -> float:
    """The end of the latest period that a post of this schedule has covered."""
    (end,) = db.execute(
        f"""SELECT coalesce(max(period_end), 0) FROM deliveries
        WHERE purpose = :purpose AND target = :target AND outcome = '{POSTED}'""",
        _key(delivery),
    ).fetchone()
    return float(end)


def claim(db: Database, delivery: Delivery, now: float) -> bool:
    """True for exactly one caller."""
    period, only = delivery.period, None if delivery.only is None else as_list(delivery.only)
    details = (period.start, period.end, period.name, delivery.zone.key, only, delivery.asker, now)
    # A claim must outlast a power cut, which other writes need not: Slack holds their source.
    db.execute("PRAGMA synchronous = FULL")
    return bool(
        db.execute(
            f"INSERT OR IGNORE INTO deliveries ({_DELIVERY}, claimed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*_key(delivery).values(), *details),
        ).rowcount
    )


def renew_claim(db: Database, delivery: Delivery, now: float) -> None:
    db.execute(f"UPDATE deliveries SET claimed = :now WHERE {_THIS}", _key(delivery) | {"now": now})


def release(db: Database, delivery: Delivery) -> None:
    db.execute(f"DELETE FROM deliveries WHERE {_THIS}", _key(delivery))


def settle(db: Database, delivery: Delivery, outcome: str, receipt: Receipt | None = None) -> None:
    with transaction(db):
        db.execute(f"UPDATE deliveries SET outcome = :outcome WHERE {_THIS}", _key(delivery) | {"outcome": outcome})
        if receipt:
            db.execute(
                f"""UPDATE deliveries SET channel = :channel, ts = :ts, earliest = :earliest,
                fingerprint = :fingerprint, picture = :picture, rewritten = :rewritten WHERE {_THIS}""",
                _key(delivery) | vars(receipt),
            )


def in_doubt(db: Database, claimed_before: float) -> list[tuple[Delivery, float]]:
    """Posts that may or may not have reached Slack, each with when it was claimed."""
    rows = db.execute(
        f"SELECT claimed, {_DELIVERY} FROM deliveries WHERE outcome IS NULL AND claimed <= ?", (claimed_before,)
    )
    return [(_delivery(row), claimed) for claimed, *row in rows]


def latest_failures(db: Database) -> dict[str, str]:
    """By target, the error of a last post that Slack refused."""
    rows = db.execute("SELECT target, outcome, max(claimed) FROM deliveries GROUP BY target")
    return {target: outcome for target, outcome, _ in rows if outcome not in (None, POSTED, QUIET)}


def mark_retracted(db: Database) -> None:
    """Mark as outdated each post that may have drawn on text which was since taken back."""
    with transaction(db):
        db.execute(
            """UPDATE deliveries SET is_outdated = 1 WHERE purpose != 'greeting' AND EXISTS (
                SELECT 1 FROM retractions WHERE last >= earliest
                AND (outcome IS NULL OR first <= max(CAST(ts AS REAL), rewritten))
                AND (only IS NULL OR instr(only, json_quote(retractions.channel))))"""
        )
        db.execute("DELETE FROM retractions")


def quotes_other_channels(db: Database, channel: str) -> bool:
    return bool(db.execute(f"SELECT 1 FROM deliveries WHERE {_WIDE_POSTS}", (channel,)).fetchone())


def mark_audience_widened(db: Database, channel: str) -> None:
    db.execute(f"UPDATE deliveries SET is_outdated = 1 WHERE {_WIDE_POSTS}", (channel,))


def outdated_posts(db: Database) -> list[tuple[Delivery, Receipt]]:
    rows = db.execute(
        f"""SELECT channel, ts, earliest, fingerprint, picture, {_DELIVERY} FROM deliveries
        WHERE is_outdated AND outcome = '{POSTED}'"""
    )
    return [(_delivery(row[5:]), Receipt(*row[:5])) for row in rows]


def mark_current(db: Database, delivery: Delivery) -> None:
    db.execute(f"UPDATE deliveries SET is_outdated = 0 WHERE {_THIS}", _key(delivery))


def note_home(db: Database, person: str, now: float) -> None:
    db.execute("INSERT OR REPLACE INTO homes VALUES (?, ?)", (person, now))


def homes_published_before(db: Database, time: float) -> list[str]:
    return [person for (person,) in db.execute("SELECT person FROM homes WHERE published < ?", (time,))]


def drop_home(db: Database, person: str, published_before: float) -> None:
    db.execute("DELETE FROM homes WHERE person = ? AND published < ?", (person, published_before))


def _key(delivery: Delivery) -> dict[str, str]:
    return {"purpose": delivery.purpose, "target": delivery.target, "slot": delivery.slot}


def _delivery(row: Sequence[Any]) -> Delivery:
    purpose, target, slot, start, end, name, zone, only, asker = row
    channels = None if only is None else tuple(json.loads(only))
    return Delivery(Purpose(purpose), target, slot, Period(start, end, name), ZoneInfo(zone), channels, asker)
