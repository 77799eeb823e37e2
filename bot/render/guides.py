"""What the bot says about itself."""

from analysis.schedule import Cadence, Schedule
from bot.periods import WEEKDAYS
from bot.render.blocks import Reply, context, header, section
from bot.render.text import counted
from bot.settings import Settings

USAGE = {
    "this-month": "What people talked about. Add a #channel to narrow it.",
    "catch-up monday": "What began or went on in your channels since then, yours first.",
    "search WORDS": "Find discussions by their words or their meaning.",
    "unanswered": "Questions that nobody replied to.",
    "which LINK": "The discussion that a message is in. Also in every message's ⋮ menu.",
    "map last-month": "A zoomable map, sent to you as a file.",
    "digest": "Preview this channel's digest, and set when it is posted.",
    "digest me": "The same for your own digest, by direct message.",
    "corrections": "Renames, merges, mutes and moves, each with Undo.",
    "opt-out": "Erase your messages from the bot, and keep new ones out.",
    "status": "What is stored, and when it was last brought up to date.",
}


def help_reply(command: str) -> Reply:
    periods = "`today`, `this-week`, `last-week`, `last-month`, `30d`, `2019-05`, `2019-05-01..2019-05-15` or `all`"
    return Reply(
        "How to ask",
        [
            header("How to ask"),
            section("\n".join(f"`{command} {form}`  {meaning}" for form, meaning in USAGE.items())),
            context(
                f"Any period works: {periods}. Only you see the answers, and only from channels that you can read."
            ),
        ],
    )


def schedule_in_words(schedule: Schedule) -> str:
    if schedule.cadence == Cadence.OFF:
        return "off"
    days = "day" if schedule.cadence == Cadence.DAILY else WEEKDAYS[schedule.weekday].title()
    return f"every {days} at {schedule.at:%H:%M} ({schedule.zone.key})"


def greeting(schedule: Schedule, settings: Settings) -> Reply:
    command = settings.command
    kept = f" for {counted(settings.retention_days, 'day')}" if settings.retention_days else ""
    digest = (
        f"I will post no digest here unless a member asks for one with `{command} digest`."
        if schedule.cadence == Cadence.OFF
        else f"I will post a digest here {schedule_in_words(schedule)}, unless the week was quiet. "
        f"`{command} digest` changes or stops it."
    )
    lines = [
        f"Hello! I sort this channel into discussions and topics. Try `{command} this-week` or `{command} help`.",
        f"• I store its messages{kept}, past ones too, on a machine that your admin runs. None goes to a third party, "
        "and I show them only to people who can read this channel.",
        f"• {digest}",
        f"• `{command} opt-out` erases your messages from my store and keeps new ones out.",
    ]
    return Reply("Hello! I sort this channel into discussions and topics.", [section("\n".join(lines))])
