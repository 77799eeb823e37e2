"""One person's request, with what they may see checked at that moment."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from typing import Any

from analysis.errors import InputError
from analysis.model import Period
from bot.periods import DEFAULT_PERIOD, parse_period, split_channels
from bot.render.blocks import Block, Reply, actions, button, context, fitting
from bot.reports.topics import Overview, overview
from bot.slack.access import Access, Reader
from bot.workspace import Workspace

# What a button carries: a period and channels under "period" and "only", and whatever else its screen needs.
# It says what to show, never who may see it.
State = Mapping[str, Any]

# Every button of an answer carries their ids.
MOST_CHANNELS = 10


@dataclass(frozen=True)
class Request:
    access: Access
    reader: Reader
    now: datetime  # in the reader's time zone
    channel: str | None  # where they asked; None in the Home tab

    @property
    def workspace(self) -> Workspace:
        return self.access.workspace

    @property
    def command(self) -> str:
        return self.workspace.settings.command

    def scope(self, text: str) -> State:
        """The period and channels that `text` names."""
        typed_period, names = split_channels(text)
        period = parse_period(typed_period or DEFAULT_PERIOD, self.now)
        return scope_of(period, self.channels_named(names))

    def channels_named(self, names: Sequence[str]) -> list[str] | None:
        if len(names) > MOST_CHANNELS:
            raise InputError(f"Name at most {MOST_CHANNELS} channels.")
        channels = [self.workspace.channel_named(name) for name in names]
        readable = [channel.id for channel in channels if channel and channel.id in self.reader.audience.channels]
        if len(readable) < len(channels):
            known = {self.workspace.channels[id].name for id in self.reader.audience.channels}
            alike = [guess for name in names if name not in known for guess in get_close_matches(name, known, 1, 0.8)]
            advice = f"Did you mean #{alike[0]}?" if alike else "If you are in it, invite me there."
            raise InputError(f"I have nothing that you can read from that channel. {advice}")
        return readable or None

    def overview(self, state: State, *, trends: bool = False) -> Overview:
        period, trends_at = Period(*state["period"]), self.now.timestamp() if trends else None
        return overview(self.workspace, self.reader.audience, period, only=state.get("only"), trends_at=trends_at)

    def require_full_member(self, to: str) -> None:
        if not self.reader.is_full_member:
            raise InputError(f"Only full members of this workspace can {to}.")


Screen = Callable[[Request, State], Reply]


def scope_of(period: Period, only: Iterable[str] | None = None) -> dict[str, Any]:
    return {"period": [period.start, period.end, period.name], "only": None if only is None else list(only)}


def paged(
    screen: str, state: State, head: list[Block], items: Iterable[Block], total: int, size: int, *more: Block | None
) -> list[Block]:
    """`items` are the `size` that follow the state's "start". Those that do not fit go to the next page."""
    start = state.get("start", 0)

    def turn(label: str, to: int) -> Block:
        return button(label, screen, **{**state, "start": to})

    previous = turn("Previous", max(0, start - size)) if start else None
    shown = fitting([*head, *actions(previous, turn("Next", total), *more)], items)
    stop = start + len(shown)
    following = turn("Next", max(stop, start + 1)) if stop < total else None
    position = [context(f"{start + 1} to {stop} of {total:,}")] if shown and len(shown) < total else []
    return [*head, *shown, *position, *actions(previous, following, *more)]
