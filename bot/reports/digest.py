"""The digest of some channels over a period."""

from dataclasses import dataclass

from analysis.model import Period
from analysis.ranking import Topic, rising
from bot.reports.cards import Card, cards
from bot.reports.topics import Overview
from bot.reports.unanswered import unanswered

MAIN_DISCUSSIONS = 5
OPEN_QUESTIONS = 3
RISING_TOPICS = 3
# Fewer messages than this are quicker to read than a digest of them.
FEWEST_MESSAGES = 10


@dataclass(frozen=True)
class Digest:
    period: Period
    main: list[Card]
    questions: list[Card]
    rising: list[tuple[str, Topic]]
    discussions: int
    people: int


def is_quiet(overview: Overview) -> bool:
    return sum(each.messages for each in overview.discussions) < FEWEST_MESSAGES


def digest(overview: Overview) -> Digest:
    workspace, discussions = overview.workspace, overview.discussions
    questions = unanswered(workspace, discussions, OPEN_QUESTIONS)
    asked = {each.discussion for each in questions}
    main = [each for each in discussions if each.discussion not in asked][:MAIN_DISCUSSIONS]
    topics = rising(overview.topics)[:RISING_TOPICS]
    labels = overview.labels(topic.id for topic in topics) if topics else {}
    return Digest(
        overview.period,
        list(cards(workspace, main).values()),
        list(cards(workspace, questions, questions=True).values()),
        [(labels[topic.id].title, topic) for topic in topics],
        len(discussions),
        len({person for each in discussions for person in each.people}),
    )
