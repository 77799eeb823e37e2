"""What people decide for a channel or for themselves: digests, and opting out."""

from dataclasses import replace

from analysis.errors import InputError
from analysis.schedule import Cadence, Purpose, Schedule
from bot.digests.schedules import default_schedule, retyped, schedules
from bot.periods import WEEKDAYS, parse_clock, parse_zone
from bot.render.blocks import Reply, actions, button, context, notice, section
from bot.render.digest import digest_of
from bot.render.forms import Form, choice_input, text_input, time_input
from bot.render.guides import schedule_in_words
from bot.render.text import counted, literal, moment
from bot.reports.digest import is_quiet
from bot.reports.topics import overview
from bot.slack.request import Request, State
from storage.privacy import forget_person, is_forgotten, readmit_person
from storage.schedules import save_schedule


def digest_screen(request: Request, state: State) -> Reply:
    """A preview of the digest of the state's "channel" or, without one, of the reader's own."""
    schedule, channel, reader = schedule_of(request, state), state.get("channel"), request.reader
    period = schedule.so_far(request.now.timestamp())
    audience = replace(reader.audience, person=None) if channel else reader.audience
    only = [channel] if channel else reader.joined
    found = overview(request.workspace, audience, period, only=only, trends_at=request.now.timestamp())
    preview = digest_of(found, request.workspace.channels[channel].name if channel else None, schedule.zone)
    quiet = " It is too quiet for a digest to be sent." if is_quiet(found) else ""
    change = button("Change schedule", "form-schedule", channel=channel) if _may_set(request, channel) else None
    note = context(f"Only you see this preview.{quiet} {_when(request, schedule)}")
    return Reply("Digest preview", [*preview.blocks, note, *actions(change)])


def schedule_form(request: Request, state: State) -> Form:
    schedule = _settable(request, state)
    cadences = {cadence.value: cadence.title() for cadence in Cadence}
    days = {str(number): name.title() for number, name in enumerate(WEEKDAYS)}
    inputs = [
        choice_input("cadence", "How often", cadences, schedule.cadence),
        choice_input("weekday", "Day, if weekly", days, str(schedule.weekday)),
        time_input("at", "Time", f"{schedule.at:%H:%M}"),
        text_input("zone", "Time zone", schedule.zone.key, 60),
    ]
    return Form("Channel digest" if state.get("channel") else "Your digest", inputs, "Save")


def set_schedule(request: Request, state: State) -> Reply:
    """From typed "words", or from the form."""
    schedule = _settable(request, state)
    if "words" in state:
        schedule = retyped(schedule, state["words"])
    else:
        at, zone = parse_clock(state["at"]), parse_zone(state["zone"])
        schedule = replace(schedule, cadence=Cadence(state["cadence"]), weekday=int(state["weekday"]), at=at, zone=zone)
    save_schedule(request.workspace.db, replace(schedule, since=request.now.timestamp(), chosen_by=request.reader.id))
    return notice(f"✓ {_when(request, schedule)}")


def schedule_of(request: Request, state: State) -> Schedule:
    now, reader, channel = request.now.timestamp(), request.reader, state.get("channel")
    known = schedules(request.workspace, now)
    if not channel:
        own = replace(default_schedule(request.workspace, Purpose.PERSONAL, reader.id, now, False), zone=reader.zone)
        return known.get((Purpose.PERSONAL, reader.id), own)
    if channel not in reader.audience.channels or (Purpose.DIGEST, channel) not in known:
        raise InputError(f"I am not in that channel. Invite me, or try {request.command} digest me.")
    return known[Purpose.DIGEST, channel]


def opt_out_screen(request: Request, state: State) -> Reply:
    if is_forgotten(request.workspace.db, request.reader.id):
        return notice(f"You have opted out, so I store none of your messages. `{request.command} opt-in` ends that.")
    question = "Erase all your messages from my store, and keep new ones out? They stay in Slack. Erasing is final."
    return Reply("Opt out?", [section(question), *actions(button("Erase my messages", "erase") | {"style": "danger"})])


def erase(request: Request, state: State) -> Reply:
    erased = forget_person(request.workspace.db, request.reader.id, by_admin=False)
    return notice(
        f"✓ I erased {counted(erased, 'message')} of yours and will store no more. "
        "Within a day they also leave my earlier digests."
    )


def opt_in(request: Request, state: State) -> Reply:
    db, person = request.workspace.db, request.reader.id
    if is_forgotten(db, person) and not readmit_person(db, person, request.now.timestamp(), by_admin=False):
        raise InputError("The bot's admin has left your messages out, and only they can change that.")
    return notice("✓ What you post from now on is part of discussions and topics.")


def _may_set(request: Request, channel: str | None) -> bool:
    return not channel or (request.reader.is_full_member and channel in request.reader.joined)


def _settable(request: Request, state: State) -> Schedule:
    schedule = schedule_of(request, state)
    if not _may_set(request, state.get("channel")):
        raise InputError("Only full members of the workspace who are in this channel can change its digest.")
    return schedule


def _when(request: Request, schedule: Schedule) -> str:
    channel = request.workspace.channels.get(schedule.target)
    whose = f"The digest of #{literal(channel.name)}" if channel else "Your digest"
    due = schedule.next_due(request.now.timestamp())
    return f"{whose} is {schedule_in_words(schedule)}" + (f", next on {moment(due, schedule.zone)}." if due else ".")
