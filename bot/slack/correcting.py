"""Renaming, merging, muting and following topics, moving messages, and undoing any of them."""

from dataclasses import replace

from analysis.corrections import FOR_ADMINS, PERSONAL, Action, Correction, overlay_for
from analysis.errors import InputError
from analysis.model import DAY, Message, Period
from bot.ingest.payloads import storable
from bot.ingest.secrets import mask_secrets
from bot.permalinks import permalink
from bot.pipeline.linking import place_now
from bot.render.blocks import Block, Reply, button, context, header, notice, section
from bot.render.forms import Form, choice_input, text_input
from bot.render.text import day, dotted, link, literal, shortened
from bot.reports.cards import cards
from bot.reports.topics import title_of
from bot.slack.access import Reader
from bot.slack.browsing import topic_screen, topics_screen
from bot.slack.request import Request, State, paged, scope_of
from storage.activity import active_discussions
from storage.corrections import add_correction, corrections_in_force, undo_correction
from storage.database import transaction
from storage.messages import find_message
from storage.moves import pin_message, unpin_message

LONGEST_NAME = 80
MOST_CHOICES = 30
MOVE_REACH = 7 * DAY
CORRECTIONS_A_PAGE = 8


def follow(request: Request, state: State) -> Reply:
    add_correction(request.workspace.db, _of_topic(request, state, Action.FOLLOW))
    return _after("Following. It is on the bot's Home tab.", topic_screen(request, state))


def unfollow(request: Request, state: State) -> Reply:
    db, final = request.workspace.db, request.overview(state).overlay.final
    for each in corrections_in_force(db):
        if (each.action, each.person, final(each.topic or 0)) == (Action.FOLLOW, request.reader.id, state["topic"]):
            undo_correction(db, each.id, request.reader.id)
    return topic_screen(request, state)


def mute(action: Action, request: Request, state: State) -> Reply:
    add_correction(request.workspace.db, _of_topic(request, state, action))
    scope = scope_of(Period(*state["period"]), state.get("only"))
    return _after(
        f"Muted for {_whom(action)}. `{request.command} corrections` can undo it.", topics_screen(request, scope)
    )


def rename_form(request: Request, state: State) -> Form:
    _permit(request, Action.RENAME)
    labels = request.overview(state).labels([state["topic"]])
    title = labels[state["topic"]].title if labels else ""
    note = context("Only people who can read all of this topic's channels will see the name.")
    return Form("Rename topic", [text_input("name", "Name", title, LONGEST_NAME), note], "Rename")


def rename(request: Request, state: State) -> Reply:
    name = shortened(mask_secrets(storable(state["name"])), LONGEST_NAME)
    add_correction(request.workspace.db, replace(_of_topic(request, state, Action.RENAME), value=name))
    return _after("Renamed.", topic_screen(request, {**scope_of(Period(*state["period"])), "topic": state["topic"]}))


def merge_form(request: Request, state: State) -> Form:
    _permit(request, Action.MERGE)
    found = request.overview(state)
    labels = found.labels([topic.id for topic in found.topics if topic.id != state["topic"]][:MOST_CHOICES])
    if not labels:
        raise InputError("This period has no other topic to merge into.")
    choices = {str(id): label.title for id, label in labels.items()}
    return Form("Merge topic", [choice_input("into", "Merge it into", choices)], "Merge")


def merge(request: Request, state: State) -> Reply:
    target = {**scope_of(Period(*state["period"]), state.get("only")), "topic": int(state["into"])}
    merged, into = _of_topic(request, state, Action.MERGE), _of_topic(request, target, Action.MERGE)
    both = replace(merged, value=str(into.topic), channels=merged.channels | into.channels)
    add_correction(request.workspace.db, both)
    return _after("Merged.", topic_screen(request, target))


def move_form(request: Request, state: State) -> Form:
    workspace, message = request.workspace, _movable(request, state)
    time, own = float(message.ts), place_now(workspace, message).discussion
    around = active_discussions(workspace.db, [message.channel], Period(time - MOVE_REACH, time + MOVE_REACH))
    others = (each for each in around if each.discussion != own)
    nearest = sorted(others, key=lambda each: max(each.first - time, time - each.last))[:MOST_CHOICES]
    choices = {card.opening.ts: card.opening.text for card in cards(workspace, nearest).values()}
    if not choices:
        raise InputError("This channel has no other discussion within a week of that message.")
    note = context("A thread is never split, so a message in one moves with its whole thread.")
    return Form("Move message", [choice_input("to", "Move it to", choices), note], "Move")


def move(request: Request, state: State) -> Reply:
    db, message = request.workspace.db, _movable(request, state)
    made, head = request.now.timestamp(), message.thread or message.ts
    with transaction(db):
        pin_message(db, message.channel, message.ts, state["to"])
        correction = Correction(
            Action.MOVE, request.reader.id, made, frozenset([message.channel]), None, head, state["to"]
        )
        add_correction(db, correction)
    return notice(f"Moved. It will show there in a few seconds, and `{request.command} corrections` can undo it.")


def undo(request: Request, state: State) -> Reply:
    db = request.workspace.db
    with transaction(db):
        correction = next((each for each in _visible(request) if each.id == state["id"]), None)
        if correction:
            _permit(request, correction.action)
            undo_correction(db, correction.id, request.reader.id)
            if correction.action == Action.MOVE:
                _repin(request, correction)
    return _after("Undone." if correction else "That is no longer in force.", corrections_screen(request, {}))


def corrections_screen(request: Request, state: State) -> Reply:
    corrections, start = _visible(request)[::-1], state.get("start", 0)
    if not corrections:
        return notice("No corrections are in force. Open a topic to rename, merge, mute or follow it.")
    items = [_described(request, each) for each in corrections[start : start + CORRECTIONS_A_PAGE]]
    head = [header("Corrections")]
    return Reply("Corrections", paged("corrections", state, head, items, len(corrections), CORRECTIONS_A_PAGE))


def _may(reader: Reader, action: Action) -> bool:
    return action in PERSONAL or (reader.is_admin if action in FOR_ADMINS else reader.is_full_member)


def _permit(request: Request, action: Action) -> None:
    if not _may(request.reader, action):
        request.require_full_member("make or undo corrections")
        raise InputError("Only workspace admins can merge topics or mute them for everyone.")


def _of_topic(request: Request, state: State, action: Action) -> Correction:
    _permit(request, action)
    found = request.overview(state)
    topic = found.overlay.final(state["topic"])
    channels = frozenset(each.channel for each in found.activities if each.topic == topic)
    if not channels:
        raise InputError("That topic no longer has discussions that you can read.")
    return Correction(action, request.reader.id, request.now.timestamp(), channels, topic)


def _movable(request: Request, state: State) -> Message:
    _permit(request, Action.MOVE)
    is_readable = state["channel"] in request.reader.audience.channels
    message = find_message(request.workspace.db, state["channel"], state["ts"]) if is_readable else None
    if message is None:
        raise InputError("That message is no longer in a channel that you and the bot can both read.")
    return message


def _repin(request: Request, undone: Correction) -> None:
    """An earlier move of the same message comes back into force."""
    db, (channel,), head = request.workspace.db, undone.channels, str(undone.ts)
    moves = [each for each in corrections_in_force(db) if (each.channels, each.ts) == (undone.channels, head)]
    if find_message(db, channel, head):
        unpin_message(db, channel, head)
        if moves and find_message(db, channel, moves[-1].value):
            pin_message(db, channel, head, moves[-1].value)


def _visible(request: Request) -> list[Correction]:
    reader = request.reader
    closed = {id for id, channel in request.workspace.channels.items() if channel.is_private} - reader.audience.channels

    def is_visible(correction: Correction) -> bool:
        if correction.action in PERSONAL:
            return correction.person == reader.id
        if correction.action in FOR_ADMINS and reader.is_admin:
            # These hold no words, and stay in force when one of their channels goes, so they must stay undoable.
            return not correction.channels <= closed
        return correction.channels <= reader.audience.channels

    return list(filter(is_visible, corrections_in_force(request.workspace.db)))


def _described(request: Request, correction: Correction) -> Block:
    workspace, reader = request.workspace, request.reader

    # With the name that the topic had when the correction was made.
    earlier = (each for each in corrections_in_force(workspace.db) if each.id < correction.id)
    overlay = overlay_for(earlier, reader.audience.channels, reader.id)

    def title(topic: int | str | None) -> str:
        return f"“{literal(title_of(workspace, reader.audience, int(topic or 0), overlay) or 'a topic that is gone')}”"

    def message(ts: str | None, text: str) -> str:
        return link(permalink(workspace.address, min(correction.channels), str(ts)), text)

    match correction.action:
        case Action.RENAME:
            what = f"Renamed {title(correction.topic)} to “{literal(correction.value)}”"
        case Action.MERGE:
            what = f"Merged {title(correction.topic)} into {title(correction.value)}"
        case Action.MOVE:
            what = f"Moved {message(correction.ts, 'a message')} to {message(correction.value, 'another discussion')}"
        case Action.FOLLOW:
            what = f"Followed {title(correction.topic)}"
        case _:
            what = f"Muted {title(correction.topic)} for {_whom(correction.action)}"
    who = dotted(literal(workspace.people.get(correction.person, "Someone")), day(correction.made, reader.zone))
    undo = button("Undo", "undo", id=correction.id) if _may(reader, correction.action) else None
    return section(f"{what}\n{who}", undo)


def _whom(mute: Action) -> str:
    return "you" if mute == Action.MUTE else "everyone"


def _after(done: str, reply: Reply) -> Reply:
    return Reply(reply.text, [context(f"✓ {done}"), *reply.blocks])
