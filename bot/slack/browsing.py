"""Screens that list topics and discussions."""

from collections.abc import Sequence

from analysis.corrections import Action
from analysis.model import Activity, Period
from bot.periods import ALL_TIME
from bot.render.blocks import Block, Reply, actions, button, context, header, notice, section
from bot.render.discussions import card_block
from bot.render.status import channel_status, status_head, with_gaps
from bot.render.text import counted, dotted, listed, literal
from bot.render.topics import overview_head, topic_block, topic_facts, trend
from bot.render.which import which_blocks
from bot.reports.cards import cards
from bot.reports.catch_up import catch_up
from bot.reports.search import search
from bot.reports.status import NOTABLE_BACKLOG, gaps, status
from bot.reports.topics import Overview, overview
from bot.reports.unanswered import unanswered
from bot.reports.which import which
from bot.slack.request import Request, State, paged, scope_of
from storage.status import awaiting_index

TOPICS_A_PAGE = 5
DISCUSSIONS_A_PAGE = 6
CHANNELS_A_PAGE = 15
MOST_FOUND = 30


def topics_screen(request: Request, state: State) -> Reply:
    found = request.overview(state, trends=True)
    if not found.topics:
        return _others(request, state, found)
    start, scope = state.get("start", 0), scope_of(found.period, state.get("only"))
    items = [
        topic_block(card, found, button("Open", "topic", **scope, topic=card.topic.id, back=start))
        for card in found.topic_cards(found.topics[start : start + TOPICS_A_PAGE])
    ]
    others = button(f"{len(found.others):,} in no topic", "others", **scope) if found.others else None
    share = button("Share to channel", "share", **scope) if request.channel and request.reader.is_full_member else None
    head = overview_head(found, _place(request, state))
    blocks = paged("topics", state, head, items, len(found.topics), TOPICS_A_PAGE, others, share)
    more = context(f"Try `{request.command} last-month`, `{request.command} catch-up` or `{request.command} help`.")
    return _answer(Reply(f"Topics: {found.period.name}", [*blocks, more]), found)


def topic_screen(request: Request, state: State) -> Reply:
    found = request.overview(state, trends=True)
    id, scope = found.overlay.final(state["topic"]), scope_of(found.period, state.get("only"))
    topic = next((topic for topic in found.topics if topic.id == id), None)
    if topic is None:
        return topics_screen(request, scope)
    label = found.labels([id], keywords=True)[id]
    about = [
        dotted(topic_facts(topic, found, most_channels=6), trend(topic, found)),
        f"*People:* {listed([request.workspace.people.get(person, person) for person in topic.people], 8)}",
        f"*Words:* {listed(label.keywords[:10], 10)}",
    ]
    head = [header(f"{label.title}: {found.period.name}"), section("\n".join(about))]
    back = button("All topics", "topics", **scope, start=state.get("back"))
    controls = _topic_buttons(request, {**scope, "topic": id}, id in found.overlay.followed)
    return Reply("A topic", _listing(request, "topic", state, head, topic.discussions, back, *controls))


def others_screen(request: Request, state: State) -> Reply:
    return _others(request, state, request.overview(state))


def catch_up_screen(request: Request, state: State) -> Reply:
    reader = request.reader
    found = overview(
        request.workspace, reader.audience, Period(*state["period"]), only=state.get("only") or reader.joined
    )
    news = catch_up(found, reader.id)
    if not news.involved and not news.rest:
        return _answer(notice(f"I have no discussions in your channels for {found.period.name}."), found)
    yours = f"yours first ({len(news.involved):,})" if news.involved and news.rest else None
    facts = dotted(counted(len(news.involved) + len(news.rest), "discussion"), yours)
    head = [header(f"Catch up: {found.period.name}"), context(facts)]
    marks = {each.discussion: "continued" for each in news.rest if each.began < found.period.start}
    marks |= {each.discussion: "*with you*" for each in news.involved}
    blocks = _listing(request, "catch-up", state, head, news.involved + news.rest, marks=marks)
    return _answer(Reply("Catch up", blocks), found)


def unanswered_screen(request: Request, state: State) -> Reply:
    found = request.overview(state)
    questions = unanswered(request.workspace, found.discussions, MOST_FOUND)
    if not questions:
        return _answer(notice(f"I found no unanswered questions for {found.period.name}."), found)
    cut = f"The newest {MOST_FOUND}. Name a channel or a shorter period for the rest."
    head = [
        header(f"Unanswered{_place(request, state)}: {found.period.name}"),
        context(cut if len(questions) == MOST_FOUND else "Questions that nobody else replied to, newest first."),
    ]
    return _answer(Reply("Unanswered", _listing(request, "unanswered", state, head, questions, questions=True)), found)


def search_screen(request: Request, state: State) -> Reply:
    channels = request.reader.audience.channels
    channels = channels.intersection(state.get("only") or channels)
    hits = search(request.workspace, channels, state["words"], MOST_FOUND)
    if hits:
        head = [header(f"Search: {state['words']}"), context(f"{counted(len(hits), 'discussion')}, best first.")]
        reply = Reply("Search", _listing(request, "search", state, head, hits))
    else:
        reply = Reply("Search", [section(f"I found no discussion about “{literal(state['words'])}”.")])
    is_behind = awaiting_index(request.workspace.db, channels, NOTABLE_BACKLOG) == NOTABLE_BACKLOG
    return with_gaps(reply, gaps(request.workspace, channels, ALL_TIME, is_behind=is_behind))


def which_screen(request: Request, state: State) -> Reply:
    reader = request.reader
    placing = which(request.workspace, reader.audience, state["channel"], state["ts"], reader.zone)
    if isinstance(placing, str):
        return notice(placing)
    topic = button("Open topic", "topic", **scope_of(placing.month), topic=placing.topic) if placing.topic else None
    move = button("Move to another discussion", "form-move", **state) if reader.is_full_member else None
    return Reply("Which discussion", [*which_blocks(placing, reader.zone), *actions(topic, move)])


def status_screen(request: Request, state: State) -> Reply:
    found, zone = (
        status(request.workspace, request.reader.audience.channels, request.now.timestamp()),
        request.reader.zone,
    )
    start = state.get("start", 0)
    rows = [channel_status(row, zone) for row in found.channels[start : start + CHANNELS_A_PAGE]]
    return Reply("Status", paged("status", state, status_head(found, zone), rows, len(found.channels), CHANNELS_A_PAGE))


def _others(request: Request, state: State, found: Overview) -> Reply:
    place = _place(request, state)
    if not found.others:
        held = "only small talk or muted topics" if found.activities and not found.topics else "no discussions"
        return _answer(notice(literal(f"I have {held}{place} for {found.period.name}.", 400)), found)
    why = "These share no subject with enough others." if found.topics else "Too few share a subject to make topics."
    head = [header(f"Discussions in no topic{place}: {found.period.name}"), context(why)]
    back = button("All topics", "topics", **scope_of(found.period, state.get("only"))) if found.topics else None
    return _answer(Reply("Discussions", _listing(request, "others", state, head, found.others, back)), found)


def _listing(
    request: Request,
    screen: str,
    state: State,
    head: list[Block],
    discussions: Sequence[Activity],
    *more: Block | None,
    marks: dict[int, str] | None = None,
    questions: bool = False,
) -> list[Block]:
    start = state.get("start", 0)
    page = cards(request.workspace, discussions[start : start + DISCUSSIONS_A_PAGE], questions=questions)
    items = [card_block(card, request.reader.zone, mark=(marks or {}).get(id)) for id, card in page.items()]
    return paged(screen, state, head, items, len(discussions), DISCUSSIONS_A_PAGE, *more)


def _topic_buttons(request: Request, state: State, is_followed: bool) -> list[Block | None]:
    reader = request.reader
    return [
        button("Unfollow", "unfollow", **state) if is_followed else button("Follow", Action.FOLLOW, **state),
        button("Mute for me", Action.MUTE, **state),
        button("Rename", "form-rename", **state) if reader.is_full_member else None,
        button("Merge", "form-merge", **state) if reader.is_admin else None,
        button("Mute for everyone", Action.MUTE_FOR_ALL, **state) if reader.is_admin else None,
    ]


def _place(request: Request, state: State) -> str:
    readable = [id for id in state.get("only") or () if id in request.reader.audience.channels]
    return " in " + ", ".join(f"#{request.workspace.channels[id].name}" for id in readable) if readable else ""


def _answer(reply: Reply, found: Overview) -> Reply:
    return with_gaps(reply, found.gaps)
