import json
import re
import stat
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from analysis.corrections import Action, Correction
from analysis.errors import InputError
from analysis.model import Channel
from analysis.words import words
from bot.audience import Audience, whole_store
from bot.map import MAX_MESSAGES, map_html
from bot.periods import ALL_TIME, parse_period
from bot.reports.topics import overview
from storage.corrections import add_correction
from storage.database import transaction


def circles(html, kind=None):
    def walk(node):
        for child in node.get("children", ()):
            yield child
            yield from walk(child)

    data = json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])
    return [node for node in walk(data) if kind in (None, node["kind"])]


def links(html):
    return [message["link"] for node in circles(html, "discussion") for message in node["messages"]]


def run_map(workspace, *arguments):
    command = [sys.executable, "-m", "bot", "map", *arguments, "--db", workspace.settings.db]
    return subprocess.run(command, capture_output=True, text=True)


def test_every_message_is_on_the_map_once_under_the_titles_that_topics_have(sample, draw):
    html, seen = draw(), overview(sample, whole_store(sample.channels), ALL_TIME)
    assert len(set(links(html))) == len(links(html)) == sum(each.messages for each in seen.activities) > 400
    titles = [label.title for label in seen.labels(topic.id for topic in seen.topics).values()]
    assert sorted(node["title"] for node in circles(html, "topic")) == sorted(titles)
    assert all(node["words"] for node in circles(html, "topic"))


def test_a_discussion_that_began_earlier_brings_only_its_opener(sample, draw):
    html = draw(period=parse_period("2026-06-25", datetime.now(UTC)))
    assert "raised the quota overnight" in html
    assert "quota is per project" not in html
    assert any(node["beganEarlier"] for node in circles(html, "discussion"))


def test_a_map_of_openers_holds_no_other_word_from_any_message(sample, draw):
    html = draw(openers_only=True)
    opened_with = {word for node in circles(html, "discussion") for word in words(node["title"])}
    titles = [node["title"] for node in circles(html) if node["kind"] in ("topic", "group")]
    clouds = [word for node in circles(html) for word, _ in node["words"]]
    assert titles and clouds
    assert set(words(" ".join(titles + clouds))) - {"untitled"} <= opened_with
    assert {key for node in circles(html, "discussion") for each in node["messages"] for key in each} == {
        "time",
        "link",
    }
    assert links(html) == links(draw())


def test_a_map_of_openers_takes_no_title_from_replies(sample, add_threads, draw):
    replies = ["the zebrafish aquarium filter leaks", "order a zebrafish aquarium filter", "zebrafish aquarium fixed"]
    add_threads([["Who knows what went wrong in the lobby today?", *replies]] * 4)
    assert any("zebrafish" in node["title"].lower() for node in circles(draw(), "topic"))
    assert "zebrafish" not in draw(openers_only=True).lower()


def test_a_channel_outside_the_audience_leaves_no_trace(sample, add_threads, draw):
    everyone = Audience(frozenset(sample.channels))
    add_threads(
        [["Is the calendar sync part of the zebrafish deal?", "zebrafish, yes"]] * 4, Channel("G1", "boardroom", True)
    )
    assert "zebrafish" in draw()
    assert not re.search("zebrafish|boardroom|/G1/", draw(everyone), re.IGNORECASE)


def test_names_and_mutes_apply(sample, draw):
    channels = frozenset(sample.channels)
    renamed, muted, *_ = overview(sample, Audience(channels), ALL_TIME).topics
    before = len(links(draw()))
    with transaction(sample.db):
        add_correction(sample.db, Correction(Action.RENAME, "U1", 0, channels, renamed.id, value="Project Heron"))
        add_correction(sample.db, Correction(Action.MUTE, "U1", 0, channels, muted.id))
    html = draw(Audience(channels, "U1"), openers_only=True)
    assert "Project Heron" in [node["title"] for node in circles(html, "topic")]
    assert len(links(html)) == before - sum(each.messages for each in muted.discussions)


def test_too_many_messages_are_refused_before_any_analysis(workspace, add_threads):
    add_threads([["x"] * (MAX_MESSAGES + 1)])
    with pytest.raises(InputError, match="up to 100,000 messages"):
        map_html(workspace, whole_store(workspace.channels), ALL_TIME, openers_only=True)
    result = run_map(workspace, "all")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert workspace.db.execute("SELECT count(*) FROM discussions").fetchone()[0] == 0


def test_the_command_writes_a_file_that_only_its_owner_can_read(workspace, add_threads, tmp_path):
    add_threads([["Where is the invoice?", "In the drive"]])
    file = tmp_path / "june.html"
    file.write_text("an earlier map")
    file.chmod(0o644)
    assert run_map(workspace, "2026-06", "--output", file).returncode == 0
    assert "In the drive" in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize("output", ["topicbot.db", "missing/map.html", "."])
def test_the_command_refuses_an_output_that_cannot_be_meant(workspace, output):
    result = run_map(workspace, "all", "--output", output)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert workspace.settings.db.read_bytes().startswith(b"SQLite")
