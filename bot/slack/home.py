"""The App Home: the week in one person's channels, what is rising, what they follow, and their settings."""

from slack_sdk import WebClient

from analysis.ranking import Topic, rising
from bot.logs import logged_failure
from bot.periods import parse_period
from bot.render.blocks import Block, Reply, actions, button, context, header, section
from bot.render.discussions import card_block
from bot.render.guides import schedule_in_words
from bot.render.status import with_gaps
from bot.render.text import counted, dotted, literal
from bot.render.topics import topic_block
from bot.reports.cards import cards
from bot.reports.topics import Overview, overview, title_of
from bot.slack.preferences import schedule_of
from bot.slack.request import Request, State, scope_of
from storage.database import Database
from storage.deliveries import drop_home, homes_published_before
from storage.privacy import is_forgotten

DISCUSSIONS = 5
RISING = 3
FOLLOWED = 10
# Slack keeps showing a Home tab as it was published, so one left this long is blanked: its quotes may be deleted.
LIFETIME_SECONDS = 3600


def home_screen(request: Request, state: State) -> Reply:
    week, reader = parse_period("7d", request.now), request.reader
    found = overview(request.workspace, reader.audience, week, trends_at=request.now.timestamp())
    followed = [topic for topic in found.topics if topic.id in found.overlay.followed][:FOLLOWED]
    blocks = [
        *_week(request, found),
        header("Rising topics"),
        *(_topics(found, rising(found.topics)[:RISING]) or [context("No topic is new or growing this week.")]),
        header("Topics you follow"),
        *_topics(found, followed),
        *_quiet_followed(request, found),
        *_settings(request),
    ]
    return with_gaps(Reply("Home", blocks), found.gaps)


def publish(client: WebClient, person: str, blocks: list[Block]) -> None:
    client.views_publish(user_id=person, view={"type": "home", "blocks": blocks})


def blank_old_homes(db: Database, client: WebClient, now: float) -> None:
    for person in homes_published_before(db, now - LIFETIME_SECONDS):
        with logged_failure("Blanking a Home tab"):
            publish(client, person, [section("Bringing this up to date…"), *actions(button("Refresh", "home"))])
            drop_home(db, person, now - LIFETIME_SECONDS)


def _week(request: Request, found: Overview) -> list[Block]:
    mine, scope = [each for each in found.discussions if each.channel in request.reader.joined], scope_of(found.period)
    best = cards(request.workspace, mine[:DISCUSSIONS]).values()
    return [
        header("This week in your channels"),
        context(dotted("The last 7 days", counted(len(mine), "discussion"))),
        *(card_block(card, request.reader.zone) for card in best),
        *actions(
            button("Catch up", "catch-up", **scope),
            button("All topics", "topics", **scope),
            button("Unanswered", "unanswered", **scope),
        ),
    ]


def _topics(found: Overview, topics: list[Topic]) -> list[Block]:
    return [
        topic_block(card, found, button("Open", "topic", **scope_of(found.period), topic=card.topic.id))
        for card in found.topic_cards(topics, quotes=1)
    ]


def _quiet_followed(request: Request, found: Overview) -> list[Block]:
    if not found.overlay.followed:
        return [context("Open a topic and choose Follow to keep it here.")]
    quiet = sorted(found.overlay.followed - {each.topic for each in found.activities})[:FOLLOWED]
    titles = filter(None, (title_of(request.workspace, request.reader.audience, id, found.overlay) for id in quiet))
    named = ", ".join(map(literal, titles))
    return [context(f"Quiet this week: {named}")] if named else []


def _settings(request: Request) -> list[Block]:
    is_out = is_forgotten(request.workspace.db, request.reader.id)
    digest = f"*Your digest by direct message:* {schedule_in_words(schedule_of(request, {}))}"
    stored = "*Your messages:* " + ("left out" if is_out else "part of discussions and topics")
    return [
        header("Your settings"),
        section(digest, button("Change", "form-schedule")),
        section(stored, button("Opt in", "opt-in") if is_out else button("Opt out", "opt-out")),
        section("*Mutes, follows and corrections*", button("Review", "corrections")),
    ]
