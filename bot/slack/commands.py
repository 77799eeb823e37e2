"""Reads what was typed after the slash command, and names every screen and form that a button can reach."""

import html
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from analysis.corrections import Action
from analysis.errors import InputError
from bot.ingest.payloads import storable
from bot.periods import parse_since, parse_zone, split_channels
from bot.permalinks import find_permalink
from bot.render.blocks import Reply
from bot.render.forms import Form
from bot.render.guides import help_reply
from bot.reports.search import split_known_channels
from bot.slack import browsing, correcting, preferences, sending
from bot.slack.home import home_screen
from bot.slack.request import Request, Screen, State, scope_of

LONGEST_SEARCH = 200

SCREENS: dict[str, Screen] = {
    "topics": browsing.topics_screen,
    "topic": browsing.topic_screen,
    "others": browsing.others_screen,
    "catch-up": browsing.catch_up_screen,
    "unanswered": browsing.unanswered_screen,
    "search": browsing.search_screen,
    "which": browsing.which_screen,
    "status": browsing.status_screen,
    "home": home_screen,
    "share": sending.share,
    "corrections": correcting.corrections_screen,
    "undo": correcting.undo,
    "unfollow": correcting.unfollow,
    Action.FOLLOW: correcting.follow,
    Action.MUTE: partial(correcting.mute, Action.MUTE),
    Action.MUTE_FOR_ALL: partial(correcting.mute, Action.MUTE_FOR_ALL),
    "opt-out": preferences.opt_out_screen,
    "opt-in": preferences.opt_in,
    "erase": preferences.erase,
}

# Each form, and what submitting it does.
FORMS: dict[str, tuple[Callable[[Request, State], Form], Screen]] = {
    "form-rename": (correcting.rename_form, correcting.rename),
    "form-merge": (correcting.merge_form, correcting.merge),
    "form-move": (correcting.move_form, correcting.move),
    "form-schedule": (preferences.schedule_form, preferences.set_schedule),
}


def form_errors(entered: State) -> dict[str, str]:
    """By input. Slack shows these inside the form, which then keeps what was typed."""
    if "name" in entered and not storable(entered["name"]).strip():
        return {"name": "A name needs at least one character."}
    try:
        parse_zone(entered.get("zone", "UTC"))
    except InputError as error:
        return {"zone": str(error)}
    return {}


def _catch_up(request: Request, text: str) -> Reply:
    since, names = split_channels(text)
    return browsing.catch_up_screen(request, scope_of(parse_since(since, request.now), request.channels_named(names)))


def _search(request: Request, text: str) -> Reply:
    words, names = split_known_channels(request.workspace, request.reader.audience.channels, text)
    if "<#" in words:  # Slack knows it for a channel, though it is not one to search
        request.channels_named(split_channels(words)[1])
    if not words:
        raise InputError(f"Say what to look for, as in {request.command} search invoice rounding.")
    state = {"words": html.unescape(words)[:LONGEST_SEARCH], "only": request.channels_named(names)}
    return browsing.search_screen(request, state)


def _which(request: Request, text: str) -> Reply:
    found = find_permalink(text)
    if found is None:
        raise InputError(f"Paste a link to a message after {request.command} which, or use the message's ⋮ menu.")
    return browsing.which_screen(request, {"channel": found[0], "ts": found[1]})


def _digest(request: Request, text: str) -> Reply:
    rest, names = split_channels(text)
    words = [word for word in rest.split() if word.lower() not in ("me", "preview")]
    is_own = "me" in rest.lower().split() or (not names and str(request.channel).startswith("D"))
    named = request.channels_named(names)
    state: dict[str, object] = {"channel": None if is_own else named[0] if named else request.channel}
    return (
        preferences.set_schedule(request, state | {"words": words})
        if words
        else preferences.digest_screen(request, state)
    )


def _scoped(screen: Screen) -> Callable[[Request, str], Reply]:
    return lambda request, text: screen(request, request.scope(text))


def _bare(screen: Screen) -> Callable[[Request, str], Reply]:
    return lambda request, text: screen(request, {})


COMMANDS: dict[str, Callable[[Request, str], Reply]] = {
    "help": lambda request, text: help_reply(request.command),
    "catch-up": _catch_up,
    "search": _search,
    "which": _which,
    "digest": _digest,
    "unanswered": _scoped(browsing.unanswered_screen),
    "map": _scoped(sending.send_map),
    **{name: _bare(SCREENS[name]) for name in ("status", "corrections", "opt-out", "opt-in")},
}
_SUGGESTIONS = [*COMMANDS, "today", "yesterday", "this-week", "last-week", "this-month", "last-month"]


def answer_command(request: Request, text: str) -> Reply:
    words = text.split()
    # "catch up" and "optout" are as good as "catch-up" and "opt-out".
    for length in (1, 2):
        typed = "".join(words[:length]).lower().replace("-", "").replace("_", "")
        for name, run in COMMANDS.items():
            if typed == name.replace("-", ""):
                return run(request, " ".join(words[length:]))
    if find_permalink(text):
        return _which(request, text)
    try:
        state = request.scope(text)
    except InputError as error:
        guesses = [
            *get_close_matches("-".join(words[:2]).lower(), _SUGGESTIONS, 1, 0.8),
            *get_close_matches(words[0].lower(), _SUGGESTIONS, 1, 0.7),
        ]
        if guesses and guesses[0] not in ("-".join(words[:2]).lower(), words[0].lower()):
            raise InputError(f"I did not understand that. Did you mean {request.command} {guesses[0]}?") from None
        others = f"{request.command} search WORDS finds a subject, and {request.command} help lists everything else."
        raise InputError(f"{error} {others}") from None
    return browsing.topics_screen(request, state)


def answer_mention(request: Request, text: str, thread: str | None) -> Reply:
    """A link, or else the thread that the bot was mentioned in, asks which discussion it is."""
    if find_permalink(text):
        return _which(request, text)
    if thread:
        return browsing.which_screen(request, {"channel": request.channel, "ts": thread})
    return help_reply(request.command)
