"""Word and topic intrusion (Chang et al., 2009): can a person tell what does not belong?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

# Chang et al. show five words and an intruder, or three topics of eight words and an intruder.
WORDS_SHOWN = 5
TOPICS_SHOWN = 3
WORDS_PER_TOPIC = 8
SNIPPET_CHARACTERS = 500


class Question(NamedTuple):
    test: Literal["word", "topic"]
    method: str
    options: tuple[str, ...]
    intruder: int
    text: str = ""  # the snippet of a topic question
    shares: tuple[float, ...] = ()  # of each option in that snippet's document


class IntrusionScore(NamedTuple):
    test: str
    method: str
    answers: int
    found: float  # Chang et al.'s model precision
    by_chance: float
    topic_log_odds: float | None  # zero at best


def word_questions(method: str, topics: Sequence[Sequence[str]], random: Random) -> Iterator[Question]:
    """`topics` list all their likely words, best first. An intruder leads another topic and is unlikely in this one."""
    leading = list(dict.fromkeys(word for topic in topics for word in topic[:WORDS_SHOWN]))
    for topic in topics:
        own = {part for word in topic for part in word.split()}
        strangers = [word for word in leading if own.isdisjoint(word.split())]
        if len(topic) >= WORDS_SHOWN and strangers:
            intruder = random.choice(strangers)
            options = random.sample([*topic[:WORDS_SHOWN], intruder], WORDS_SHOWN + 1)
            yield Question("word", method, tuple(options), options.index(intruder))


def topic_question(
    method: str, text: str, mixture: Sequence[float], topics: Sequence[Sequence[str]], random: Random
) -> Question:
    """The document's three likeliest topics, and one from the less likely half of the rest. It takes four topics."""
    ranked = sorted(range(len(topics)), key=lambda topic: -mixture[topic])
    rest = ranked[TOPICS_SHOWN:]
    intruder = random.choice(rest[len(rest) // 2 :])
    shown = random.sample([*ranked[:TOPICS_SHOWN], intruder], TOPICS_SHOWN + 1)
    options = tuple(", ".join(topics[topic][:WORDS_PER_TOPIC]) for topic in shown)
    snippet = text if len(text) <= SNIPPET_CHARACTERS else text[:SNIPPET_CHARACTERS] + "…"
    return Question("topic", method, options, shown.index(intruder), snippet, tuple(mixture[topic] for topic in shown))


def score_answers(answers: Iterable[tuple[Question, int]]) -> list[IntrusionScore]:
    groups = defaultdict(list)
    for question, choice in answers:
        groups[question.test, question.method].append((question, choice))
    return [_score(*key, groups[key]) for key in sorted(groups)]


def _score(test: str, method: str, answers: Sequence[tuple[Question, int]]) -> IntrusionScore:
    log_odds = [log(asked.shares[asked.intruder] / asked.shares[choice]) for asked, choice in answers if asked.shares]
    return IntrusionScore(
        test,
        method,
        len(answers),
        fmean(choice == asked.intruder for asked, choice in answers),
        fmean(1 / len(asked.options) for asked, _ in answers),
        fmean(log_odds) if log_odds else None,
    )
