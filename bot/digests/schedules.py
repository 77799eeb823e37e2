"""Which digests are scheduled: the defaults, and what people chose instead."""

import re
from contextlib import suppress
from dataclasses import replace

from analysis.errors import InputError
from analysis.model import Channel
from analysis.schedule import Cadence, Purpose, Schedule
from bot.periods import parse_clock, parse_weekday, parse_zone
from bot.workspace import Workspace
from storage.channels import Standing, all_channels
from storage.schedules import stored_schedules
from storage.sync import self_joined

_FILLERS = frozenset({"at", "on", "every", "in", "and"})


def schedules(workspace: Workspace, now: float) -> dict[tuple[Purpose, str], Schedule]:
    """One for each channel that the bot is in, off or not; the summary's; and those that people asked for."""
    db, stored = workspace.db, stored_schedules(workspace.db)
    joined = {id: c for id, c in all_channels(db, Standing.MEMBER).items() if not c.is_archived}
    uninvited = self_joined(db)
    found = {key: schedule for key, schedule in stored.items() if schedule.purpose == Purpose.PERSONAL}

    def add(purpose: Purpose, channel: Channel, is_on: bool) -> None:
        known = stored.get((purpose, channel.id))
        default = default_schedule(workspace, purpose, channel.id, known.since if known else now, is_on)
        found[purpose, channel.id] = known if known and known.chosen_by else default

    for channel in joined.values():
        add(Purpose.DIGEST, channel, not channel.is_shared and channel.id not in uninvited)
    home = workspace.channel_named(workspace.settings.summary_channel or "")
    if home and home.id in joined:
        add(Purpose.SUMMARY, home, True)
    return found


def default_schedule(workspace: Workspace, purpose: Purpose, target: str, since: float, is_on: bool) -> Schedule:
    settings, cadence = workspace.settings, Cadence.WEEKLY if is_on else Cadence.OFF
    return Schedule(purpose, target, cadence, settings.digest_day, settings.digest_time, settings.timezone, since)


def retyped(schedule: Schedule, words: list[str]) -> Schedule:
    """Change what `words` name, in any order, as in "friday 4pm Europe/Helsinki". Any of them turns it on."""
    changed = replace(schedule, cadence=Cadence.WEEKLY) if schedule.cadence == Cadence.OFF else schedule
    weekdays = set()
    for word in re.sub(r"(?i)(?<=\d) (?=[ap]m\b)", "", " ".join(words)).replace(",", " ").split():
        if word.lower() not in _FILLERS:
            changed = _with(changed, word)
            with suppress(InputError):
                weekdays.add(parse_weekday(word))
    if len(weekdays) > 1:
        raise InputError("A digest comes on one day of the week, or daily.")
    return changed


def _with(schedule: Schedule, word: str) -> Schedule:
    if word.lower() in ("stop", "never"):
        return replace(schedule, cadence=Cadence.OFF)
    if word.lower() in tuple(Cadence):
        return replace(schedule, cadence=Cadence(word.lower()))
    if word[0].isdigit():
        return replace(schedule, at=parse_clock(word))
    try:
        return replace(schedule, weekday=parse_weekday(word), cadence=Cadence.WEEKLY)
    except InputError:
        pass
    try:
        return replace(schedule, zone=parse_zone(word))
    except InputError:
        example = "daily 9:00, friday 4pm Europe/Helsinki, or off"
        raise InputError(f"{word[:60]!r} is no weekday, time or time zone. Try {example}.") from None
