import json
import random
import zipfile
from datetime import UTC, datetime

import numpy as np
import pytest
from click.testing import CliRunner

from analysis.linker import find_discussions
from analysis.linker.model import load_model
from analysis.model import DAY
from tests.chatter import CHANNEL, START, as_posts, at, groups, say
from training.linker.__main__ import main
from training.linker.corpus import month, read_scenes
from training.linker.fitting import Examples, fit
from training.linker.scenes import variations


def question_and_answers(seconds, chance):
    asker, helper = (f"U{number}" for number in chance.sample(range(12), 2))
    subject = chance.choice(["invoices", "backups", "calendars", "releases", "passwords"])
    return [
        say(seconds, asker, f"does anyone know about {subject}?"),
        say(seconds + 60, helper, f"the {subject} page explains it", thread=seconds),
        say(seconds + 130, asker, "thanks", thread=seconds),
    ]


def history(seed, count):
    chance = random.Random(seed)
    return [message for number in range(count) for message in question_and_answers(number * DAY // 2, chance)]


def write_export(path, messages):
    records = [{"ts": m.ts, "user": m.author, "text": m.text, "thread_ts": m.thread} for m in messages]
    with zipfile.ZipFile(path, "w") as export:
        export.writestr("channels.json", json.dumps([{"id": CHANNEL, "name": "general"}]))
        export.writestr(f"general/{datetime.fromtimestamp(START, UTC):%F}.json", json.dumps(records))
    return path


def test_training_on_a_folder_is_seeded_and_learns_its_threads(tmp_path):
    write_export(tmp_path / "team.zip", history(0, 80))
    for name in ("first", "second"):
        result = CliRunner().invoke(main, [str(tmp_path), "--output", name])
        assert result.exit_code == 0, result.output
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    unseen = history(1, 10)
    found = find_discussions(as_posts(m._replace(thread=None) for m in unseen), load_model(tmp_path / "first"))
    assert groups(found) == groups({message.ts: message.thread or message.ts for message in unseen})


def test_month_left_out_gives_no_message_and_no_later_reply_to_one(tmp_path):
    messages = [*history(0, 160), say(70 * DAY + 500, "U1", "an old thread wakes up", thread=20 * DAY)]
    left_out = month(at(20 * DAY))
    scenes = list(read_scenes(write_export(tmp_path / "team.zip", messages), [left_out]))
    used = {post.ts for scene in scenes for post in scene.talk}
    assert used == {m.ts for m in messages if left_out not in (month(m.ts), month(m.thread or m.ts))}


def test_labels_beside_an_export_replace_its_threads(tmp_path):
    export = write_export(tmp_path / "team.zip", history(0, 2))
    row = {"channel": CHANNEL, "ts": at(130), "discussion": 7, "replies_to": [at(60)]}
    (tmp_path / "team.labels.jsonl").write_text(json.dumps(row) + "\n\n")
    (scene,) = read_scenes(export)
    assert (scene.labels, scene.taught) == ({at(60): "7", at(130): "7"}, {at(130)})


def test_messages_typed_just_before_a_threads_parent_are_part_of_its_discussion(tmp_path):
    lead = [say(0, "ana", "good morning"), say(900, "ana", "a question"), say(920, "ana", "about invoices")]
    thread = [say(950, "ana", "who sends them?"), say(990, "ben", "I do", thread=950)]
    (scene,) = read_scenes(write_export(tmp_path / "team.zip", lead + thread))
    assert groups(scene.labels) == [[900, 920, 950, 990]]


def test_variations_keep_time_in_order_and_threads_within_discussions(tmp_path):
    (scene,) = read_scenes(write_export(tmp_path / "team.zip", history(0, 40)))
    varied = [varied for seed in range(10) for varied in variations(scene, random.Random(seed))]
    replies = [(each.labels, post) for each in varied for post in each.talk if post.thread]
    assert replies
    assert all(labels[post.thread] == labels[post.ts] for labels, post in replies)
    assert all(np.all(np.diff([post.time for post in each.talk]) >= 0) for each in varied)


def test_long_fitting_stays_accurate_once_weights_are_rounded():
    features = np.random.default_rng(0).integers(-40, 40, (1_000, 12, 3)).astype(np.int8)
    best, allowed = features[:, :, 0].max(axis=1, keepdims=True), np.ones((1_000, 12), dtype=bool)
    examples = Examples(features, allowed, features[:, :, 0] == best)
    chosen = fit(examples, (16, 8), 100, 0).choose(features, allowed).argmax(axis=1)
    assert examples.right[np.arange(1_000), chosen].mean() > 0.95


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--leave-out", "taem=2026-06"], "NAME=YYYY-MM"), (["--leave-out", "team=June"], "NAME=YYYY-MM"), ([], "fewer")],
)
def test_bad_arguments_write_no_model(tmp_path, arguments, cause):
    write_export(tmp_path / "team.zip", history(0, 5))
    result = CliRunner().invoke(main, [str(tmp_path), "--output", "model", *arguments])
    assert (result.exit_code, cause in result.output, (tmp_path / "model").exists()) == (2, True, False)
