"""What is stored, synced, analysed and due, and what an answer may be missing."""

from collections.abc import Iterable
from dataclasses import dataclass

from analysis.model import Period
from analysis.schedule import Purpose
from bot.digests.schedules import schedules
from bot.workspace import Workspace
from storage.channels import Standing, all_channels
from storage.deliveries import latest_failures
from storage.facts import recall, time_of
from storage.messages import messages_between
from storage.status import awaiting_analysis, holdings
from storage.sync import coverage

# A few messages are always on their way through the analysis; more than this would change an answer.
NOTABLE_BACKLOG = 25


@dataclass(frozen=True)
class ChannelStatus:
    id: str
    name: str
    messages: int
    first: float | None
    last: float | None
    coverage: str
    next_digest: float | None
    digest_error: str | None


@dataclass(frozen=True)
class Status:
    messages: int
    channels: list[ChannelStatus]
    last_sync: float | None = None
    last_analysis: float | None = None
    awaiting_analysis: int = 0
    next_summary: float | None = None
    missing_scopes: tuple[str, ...] = ()
    is_revoked: bool = False


def status(workspace: Workspace, channels: frozenset[str], now: float) -> Status:
    db = workspace.db
    held, covered, failures = holdings(db, channels), _coverage(workspace), latest_failures(db)
    due = {key: schedule.next_due(now) for key, schedule in schedules(workspace, now).items() if key[1] in channels}
    rows = [
        ChannelStatus(
            id,
            workspace.channels[id].name,
            held[id].messages if id in held else 0,
            held[id].first if id in held else None,
            held[id].last if id in held else None,
            covered[id],
            due.get((Purpose.DIGEST, id)),
            failures.get(id),
        )
        for id in channels
    ]
    return Status(
        sum(row.messages for row in rows),
        sorted(rows, key=lambda row: (-row.messages, row.name)),
        time_of(db, "last_sync") or None,
        time_of(db, "last_analysis") or None,
        awaiting_analysis(db, channels, 0, float("inf")),
        next((time for (purpose, _), time in due.items() if purpose == Purpose.SUMMARY), None),
        tuple((recall(db, "missing_scopes") or "").split()),
        bool(recall(db, "revoked")),
    )


def gaps(workspace: Workspace, channels: Iterable[str], period: Period, *, is_behind: bool = False) -> str | None:
    """Why an answer about these channels may be incomplete, if it may."""
    channels, states = list(channels), coverage(workspace.db)
    joined = all_channels(workspace.db, Standing.MEMBER)
    known = {id: states.get(id) for id in channels if id in joined and not joined[id].is_archived}
    causes = {
        "history is still being fetched in": [id for id, s in known.items() if not s or not (s.is_complete or s.error)],
        "Slack did not let the bot read": [id for id, s in known.items() if s and s.error],
        "Slack's plan hides older messages in": [
            id for id, s in known.items() if s and s.is_limited and _starts_after(workspace, id, period.start)
        ],
    }
    said = [f"{cause} {_named(workspace, ids)}" for cause, ids in causes.items() if ids]
    unlinked = awaiting_analysis(workspace.db, channels, period.start, period.end, NOTABLE_BACKLOG)
    if is_behind or unlinked == NOTABLE_BACKLOG:
        said.append("some messages have yet to be analysed")
    return f"This may be incomplete: {'; '.join(said)}." if said else None


def _starts_after(workspace: Workspace, channel: str, time: float) -> bool:
    return next(messages_between(workspace.db, channel, Period(0, time)), None) is None


def _named(workspace: Workspace, channels: list[str]) -> str:
    return f"#{workspace.channels[channels[0]].name}" if len(channels) == 1 else f"{len(channels)} channels"


def _coverage(workspace: Workspace) -> dict[str, str]:
    states = coverage(workspace.db)
    described = dict.fromkeys(all_channels(workspace.db, Standing.IMPORTED), "imported only")
    described |= dict.fromkeys(all_channels(workspace.db, Standing.LEFT), "hidden, as the bot was removed")
    for id, channel in all_channels(workspace.db, Standing.MEMBER).items():
        state = states.get(id)
        if channel.is_archived:
            described[id] = "archived"
        elif state and state.error:
            described[id] = f"cannot be read ({state.error})"
        elif state and state.is_complete:
            described[id] = "as far back as Slack's plan shows" if state.is_limited else "complete"
        else:
            described[id] = "fetching history"
    return described
