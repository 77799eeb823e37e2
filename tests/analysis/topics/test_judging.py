import pytest

from analysis.topics.clustering import rows_by
from analysis.topics.judging import judge_groups
from analysis.topics.model import Member
from analysis.topics.profiles import profile_sketches
from analysis.topics.sketching import sketch_talks
from tests.analysis.topics.chats import as_talks, ordinary

BAG = 99
LEFTOVERS = [
    [f"{text}?", "no idea"]
    for text in ("vacuum refund kettle", "gradle salary tulip", "helm headline sonnet", "pallet schema walrus")
]


def verdicts(each, leftovers=LEFTOVERS):
    """On one topic for each subject, and on a bag of leftovers."""
    subjects, chats = zip(*ordinary(each=each), strict=True)
    talks = as_talks([*chats, *leftovers])
    sketches = sketch_talks(talks)
    topics = dict(enumerate(rows_by(subjects).values())) | {BAG: list(range(len(chats), len(talks)))}
    members = [Member(index, sketch) for index, sketch in enumerate(sketches)]
    return judge_groups(topics, members, profile_sketches(sketches), lambda ids: {id: talks[id] for id in ids})


def test_only_the_bag_of_leftovers_is_hidden():
    assert [topic for topic, is_shown in verdicts(each=150).items() if not is_shown] == [BAG]


def test_a_young_workspace_is_no_evidence_against_any_topic():
    assert all(verdicts(each=3).values())


@pytest.mark.parametrize(("word", "is_shown"), [("hackathon", True), ("office", False)])
def test_loose_talk_is_shown_if_a_name_binds_it(word, is_shown):
    loose = [[question, "ok", "yes", "no", "ok", f"the {word}"] for question, _ in LEFTOVERS]
    assert verdicts(150, loose)[BAG] == is_shown
