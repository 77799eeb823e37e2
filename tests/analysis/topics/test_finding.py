import random

import pytest

from analysis.topics import regrouping
from analysis.topics.finding import find_topics
from analysis.topics.model import CHATTER, Membership
from tests.analysis.topics.chats import (
    FINNISH,
    GREETINGS,
    JAPANESE,
    SUBJECTS,
    about,
    as_talks,
    ordinary,
    subjects_by_topic,
)


def topics_of(chats):
    return [membership.topic for membership in find_topics(as_talks(chats))]


def assert_one_topic_for_each_subject(labelled):
    subjects, chats = zip(*labelled, strict=True)
    topics = topics_of(chats)
    assert subjects_by_topic(subjects, topics) == [[subject] for subject in sorted(set(subjects))]
    assert None not in topics


def spelled_out(chats_by_subject):
    return [(subject, chat) for subject, chats in chats_by_subject.items() for chat in chats]


@pytest.mark.parametrize(("subjects", "each"), [(1, 8), (2, 3), (4, 4), (7, 6), (7, 60)])
def test_the_number_of_topics_follows_the_talk(subjects, each):
    assert_one_topic_for_each_subject(ordinary(list(SUBJECTS)[:subjects], each))


def test_topics_carry_on_across_windows():
    assert_one_topic_for_each_subject(ordinary(each=regrouping.WINDOW // 3))


@pytest.mark.parametrize("chats", [FINNISH, JAPANESE], ids=["fi", "ja"])
def test_other_languages_are_grouped_by_their_own_words(chats):
    assert_one_topic_for_each_subject(spelled_out(chats))


def test_a_minority_language_is_not_a_topic():
    assert_one_topic_for_each_subject(ordinary(each=15) + spelled_out(FINNISH) + spelled_out(JAPANESE))


def test_unrelated_talk_in_a_minority_language_stays_apart():
    unrelated = [chats[0] for chats in FINNISH.values()] + [
        ["Onko kenelläkään kokemusta talvirenkaiden vaihdosta?", "Minä vaihdoin ne itse viime syksynä"],
        ["Hissi on jumissa kolmannessa kerroksessa", "Isännöitsijä on jo matkalla tänne"],
    ]
    assert topics_of([chat for _, chat in ordinary()] + unrelated)[-5:] == [None] * 5


def test_no_talk_gives_no_topics():
    assert find_topics([]) == []


@pytest.mark.parametrize(
    "chats",
    [
        [["The postgres replica is lagging again"]],
        [[*about("postgres", random.Random(0)), "thanks", "no problem"]],
        [[about(subject, random.Random(0))[0]] for subject in list(SUBJECTS)[:5]],
    ],
    ids=["one message", "five in one discussion", "five apart"],
)
def test_a_handful_of_messages_makes_no_topic(chats):
    assert find_topics(as_talks(chats)) == [Membership()] * len(chats)


@pytest.mark.parametrize("copies", [2, 50, regrouping.WINDOW + 50])
def test_identical_messages_make_one_topic_at_most(copies):
    assert len(set(topics_of([["The nightly database backup failed"]] * copies))) == 1


def test_greetings_are_chatter():
    found = find_topics(as_talks([*GREETINGS * 10, *(chat for _, chat in ordinary())]))
    assert found[:30] == [CHATTER] * 30
    assert not any(membership.is_chatter for membership in found[30:])


def test_bot_posts_are_chatter():
    talks = as_talks([["Build passed: checkout pipeline deployed to staging"] * 3] * 10)
    assert find_topics([[post._replace(is_talk=False) for post in talk] for talk in talks]) == [CHATTER] * 10


def test_a_big_one_off_is_a_topic_by_itself_and_a_small_one_is_in_none():
    flood = ["The basement flooded and the boiler is under water", *["The plumber says the boiler pump flooded"] * 9]
    bicycle = ["Whose bicycle is chained to the fire escape?", "mine, sorry"]
    *others, big, small = topics_of([*(chat for _, chat in ordinary()), flood, bicycle])
    assert big is not None
    assert big not in others
    assert small is None


def test_a_persons_name_binds_nothing():
    chats = [
        [f"Priyanka Raghunathan, {text}", "Yes", "ok", "thanks"]
        for text in ("is the kettle broken?", "any spare umbrellas?")
    ]
    talks = [[post._replace(author_name="Priyanka Raghunathan") for post in talk] for talk in as_talks(chats)]
    assert [membership.topic for membership in find_topics(talks)] == [None, None]


def test_two_jokes_that_share_one_word_are_no_topic():
    jokes = [["My cat closed the laptop, so productivity is over", "ha"], ["34 degrees and the cat has melted", "same"]]
    assert topics_of([*(chat for _, chat in ordinary()), *jokes])[-2:] == [None, None]
