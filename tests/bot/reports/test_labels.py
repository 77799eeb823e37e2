import os
import subprocess
import sys

import pytest

from analysis.model import Kind, Label, Person
from bot.periods import ALL_TIME
from bot.pipeline.linking import link_changes
from bot.reports.labels import BACKGROUND_MESSAGES, BACKGROUND_MESSAGES_EACH, TOPIC_MESSAGES, labels_for
from bot.sample import write_sample_export
from storage.activity import active_discussions
from storage.messages import save_messages
from storage.people import save_people
from storage.samples import sampled_messages
from tests.searching import HOUR, START, store, thread

DAY = 24 * HOUR


def seen(workspace, threads, topics, channels=("C1",)):
    """What an audience of `channels` sees of threads that began a day apart, each with the topic given."""
    store(workspace, [message for messages in threads for message in messages])
    link_changes(workspace)
    found = active_discussions(workspace.db, channels, ALL_TIME)
    return [each._replace(topic=topics[round((each.began - START) / DAY)]) for each in found]


def daily(*openers):
    return [thread(f"ana: {text}", "ben: ok", at=DAY * day) for day, text in enumerate(openers)]


def test_only_topics_that_the_audience_sees_are_labelled(workspace):
    activities = seen(workspace, daily("the parking permit is due", "a fire drill"), [1, None])
    assert {id: label.title for id, label in labels_for(workspace, activities, [1, 2]).items()} == {1: "Parking permit"}
    assert labels_for(workspace, [], [1]) == {}


def test_people_who_talk_are_names_but_apps_are_subjects(workspace):
    save_people(workspace.db, [Person("ben", "Ben Okafor"), Person("app", "Jira")], current=True)
    activities = seen(workspace, daily("Okafor has the Jira board"), [1])
    assert set(labels_for(workspace, activities, [1])[1].keywords) == {"Jira", "board"}


def test_a_word_from_another_channel_is_in_no_label(workspace):
    private = thread("ana: the Falcon merger moves our office", "ben: Falcon merger, yes", at=DAY, channel="G1")
    threads = [*daily("the office lease ends"), private]
    assert "Falcon" in str(labels_for(workspace, seen(workspace, threads, [1, 1], ["C1", "G1"]), [1]))
    assert "Falcon" not in str(labels_for(workspace, seen(workspace, threads, [1, 1]), [1]))


@pytest.mark.parametrize("change", [{"kind": Kind.DELETED, "text": ""}, {"text": "never mind", "edited": 1.0}])
def test_old_text_is_gone_at_once(workspace, change):
    threads = daily("the Falcon merger", "the office lease")
    activities = seen(workspace, threads, [1, 1])
    assert "Falcon" in str(labels_for(workspace, activities, [1]))
    save_messages(workspace.db, [threads[0][0]._replace(**change)])
    assert "Falcon" not in str(labels_for(workspace, activities, [1]))


def test_the_smaller_of_two_topics_gives_up_a_title_whichever_are_asked_for(workspace):
    threads = daily(*["the gift cards are late"] * 3, "the gift cards have a barcode", "the gift cards: a barcode")
    activities = seen(workspace, threads, [1, 1, 1, 2, 2])
    together = labels_for(workspace, activities, [1, 2])
    assert together[1].title == "Gift cards" != together[2].title
    assert all(labels_for(workspace, activities, [id])[id].title == label.title for id, label in together.items())


def test_a_huge_thread_is_sampled_from_its_opening_to_its_end(workspace):
    huge = thread("ana: the warehouse move", *["ben: the warehouse move again"] * 900, *["cy: forklift"] * 100)
    (activity,) = activities = seen(workspace, [huge], [1])
    (sample,) = sampled_messages(workspace.db, [activity.discussion], TOPIC_MESSAGES)
    assert (len(sample), sample[0]) == (TOPIC_MESSAGES, huge[0])
    assert "forklift" in labels_for(workspace, activities, [1])[1].keywords


def test_a_label_reads_a_bounded_number_of_messages(workspace):
    threads = [thread("ana: the roster", *["ben: the roster"] * 11, at=DAY * day) for day in range(200)]
    activities = seen(workspace, threads, [1] * 200)
    read = []
    workspace.db.row_factory = lambda cursor, row: (read.append(len(row) > 2), row)[1]  # only messages are that wide
    assert labels_for(workspace, activities, [1])[1].title == "Roster"
    assert TOPIC_MESSAGES < sum(read) <= TOPIC_MESSAGES + BACKGROUND_MESSAGES + BACKGROUND_MESSAGES_EACH


def test_labels_do_not_depend_on_the_hash_seed(tmp_path):
    def run(*arguments, seed="0"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return subprocess.check_output([sys.executable, "-m", "bot", *arguments, "--db", "a.db"], env=environment)

    write_sample_export(tmp_path / "export")
    run("import", "export")
    first, second = (run("topics", "all", "--json", seed=seed) for seed in "12")
    assert b"Postgres" in first
    assert first == second


def test_a_title_is_the_same_without_keywords(workspace):
    activities = seen(workspace, daily("the parking permit is due"), [1])
    assert labels_for(workspace, activities, [1], keywords=False) == {1: Label("Parking permit", ())}
