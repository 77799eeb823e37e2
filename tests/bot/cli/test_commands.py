import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import pytest

from analysis.model import DAY
from bot.permalinks import permalink
from bot.sample import SAMPLE_LAST_WEEK, SAMPLE_MESSAGE, write_sample_export
from tests.exports import GENERAL, record, write_zip
from tests.fake_slack import message_problems

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def sample(topicbot):
    write_sample_export(Path("sample"))
    topicbot("import", "sample")
    return topicbot


def lines(result):
    assert result.status == 0
    return [json.loads(line) for line in result.out.splitlines()]


def messages(topicbot, *options):
    return lines(topicbot("status", "--json", *options))[0]["messages"]


def process(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, **options)


def test_the_demo_needs_nothing_and_ignores_a_real_workspaces_settings(topicbot, monkeypatch):
    monkeypatch.setenv("TOPICBOT_RETENTION_DAYS", "1")
    out = topicbot("demo").out
    assert all(part in out for part in ("made up", "Topics: June 2026", "Digest of #engineering", "▶ Priya"))
    assert [path.name for path in Path().iterdir()] == ["topicbot-map.html"]


def test_discussions_gives_a_line_for_each_message(sample):
    rows = lines(sample("discussions", "all", "--json"))
    assert len(rows) == messages(sample) and all(set(row) == {"channel", "ts", "discussion"} for row in rows)
    assert "write SAML ourselves" in sample("discussions", SAMPLE_LAST_WEEK).out


def test_topics_name_only_messages_of_the_period_and_agree_between_databases(sample):
    out = sample("topics", SAMPLE_LAST_WEEK, "--json").out
    in_week = {(row["channel"], row["ts"]) for row in lines(sample("discussions", SAMPLE_LAST_WEEK, "--json"))}
    topics = json.loads(out)["topics"]
    assert topics and all(t["title"] and t["keywords"] and set(map(tuple, t["messages"])) <= in_week for t in topics)
    sample("import", "sample", "--db", "other.db")
    assert sample("topics", SAMPLE_LAST_WEEK, "--json", "--db", "other.db").out == out
    assert json.loads(sample("topics", "2001-01", "--json").out) == {"topics": []}


def test_a_named_method_leaves_the_store_alone(sample, monkeypatch):
    before = sample("topics", "all", "--json").out
    assert json.loads(sample("topics", "all", "--method", "lda", "--json").out)["topics"]
    assert len(lines(sample("discussions", "all", "--method", "vsm", "--json"))) == messages(sample)
    assert sample("topics", "all", "--json").out == before
    linked = sample("discussions", "all", "--json").out
    monkeypatch.setenv("TOPICBOT_DISCUSSION_METHOD", "vsm")
    assert sample("discussions", "all", "--json").out != linked
    assert sample("discussions", "all", "--method", "linker", "--json").out == linked
    monkeypatch.setenv("TOPICBOT_TOPIC_METHOD", "lda")
    assert json.loads(sample("topics", "all", "--method", "clusters", "--json").out)["topics"]


def test_lists_give_a_permalink_for_each_discussion(sample, monkeypatch):
    monkeypatch.setenv("TOPICBOT_WORKSPACE_URL", "acme.slack.com")
    for command in (("search", "saml"), ("unanswered", "all"), ("catch-up", "2026-06-25", "--person", "priya")):
        found = lines(sample(*command, "--json"))
        assert found and all(row["permalink"].startswith("https://acme.slack.com/archives/") for row in found)


def test_which_and_digest(sample):
    assert "▶ Priya: wait pls" in sample("which", permalink("https://slack.com", *SAMPLE_MESSAGE)).out
    (digest,) = lines(sample("digest", "#engineering", SAMPLE_LAST_WEEK, "--json"))
    assert set(digest) == {"text", "blocks"} and not message_problems(digest)
    assert "https://slack.com/archives/" in str(digest)


@pytest.mark.parametrize(
    "arguments",
    [
        ("topics", "soon"),
        ("topics", "all", "--tz", "Mars"),
        ("topics", "all", "--method", "magic"),
        ("topics", "all", "--db", "mistyped.db"),
        ("topics", "all", "#nowhere"),
        ("digest", "nowhere"),
        ("which", "not a link"),
        ("which", "https://slack.com/archives/C1/p1500000000000001"),
        ("forget",),
        ("forget", "--person", "nobody"),
        ("backup", "topicbot.db"),
        ("demo", "--db", "topicbot.db"),
        ("serve",),
        ("dance",),
    ],
)
def test_bad_input_exits_2_with_one_line_and_changes_nothing(topicbot, arguments):
    topicbot(
        "import",
        write_zip(Path("export.zip"), {"channels.json": [GENERAL], "general/2020-01-01.json": [record("1.0")]}),
    )
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = topicbot(*arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_text_stays_text_in_a_terminal(topicbot):
    day = [record("1.0", "Why does the \x1b]0;title\x07 build \x1b[2J fail on \u202etuesday?")]
    topicbot("import", write_zip(Path("export.zip"), {"channels.json": [GENERAL], "general/2020-01-01.json": day}))
    out = topicbot("discussions", "all").out
    assert "build" in out and not set(out) & set("\x1b\x07\u202e")


@pytest.mark.parametrize(
    ("option", "name", "word"),
    [("--person", "Priya", b"write SAML ourselves"), ("--channel", "#engineering", b"minefield")],
)
def test_forgetting_reaches_the_file_and_outlasts_an_import(sample, option, name, word):
    before = messages(sample)
    sample("search", "saml")
    assert word in Path("topicbot.db").read_bytes()
    assert sample("forget", option, name).status == 0
    after = messages(sample)
    sample("import", "sample")
    assert before > after == messages(sample) and word not in Path("topicbot.db").read_bytes()
    assert word.decode() not in sample("topics", "all").out + sample("search", "saml").out


def test_a_forgotten_channel_can_be_let_back_in(sample):
    before = messages(sample)
    sample("forget", "--channel", "sales")
    sample("forget", "--channel", "sales", "--undo")
    sample("import", "sample")
    assert messages(sample) == before


def test_retention_and_exclusions_purge_and_outlast_an_import_made_without_them(topicbot, monkeypatch):
    day = [record(f"{time.time() - ago * DAY:.6f}") for ago in (40, 20)]
    files = {
        "channels.json": [GENERAL, {"id": "C2", "name": "hr"}],
        "general/2020-01-01.json": day,
        "hr/2020-01-01.json": day,
    }
    export = write_zip(Path("export.zip"), files)
    topicbot("import", export)
    assert messages(topicbot) == 4
    with monkeypatch.context() as limited:
        limited.setenv("TOPICBOT_RETENTION_DAYS", "30")
        limited.setenv("TOPICBOT_EXCLUDED_CHANNELS", "#HR")
        topicbot("import", export)
    topicbot("import", export)
    assert messages(topicbot) == 1


def test_a_backup_is_private_and_opens(sample):
    sample("backup", "copy.db")
    assert messages(sample, "--db", "copy.db") == messages(sample) and Path("copy.db").stat().st_mode & 0o777 == 0o600


def test_a_full_disk_gives_a_clear_error_and_no_damage(sample):
    before, room = messages(sample), Path("topicbot.db").stat().st_size + 100_000
    day = [record(f"{n}.0", "filler " * 100) for n in range(1, 5000)]
    export = write_zip(Path("big.zip"), {"channels.json": [{"id": "C9", "name": "big"}], "big/2020-01-01.json": day})
    result = process(
        "-B", "-m", "bot", "import", export, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1 and "disk has room" in result.stderr
    assert messages(sample) == before and "is sound" in sample("doctor").out


@pytest.mark.parametrize("command", ["--help", "status"])
def test_quick_commands_import_no_numeric_library(sample, command):
    result = process("-X", "importtime", "-m", "bot", command)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "click" in imported
    assert not imported & {"numpy", "scipy", "sklearn", "gensim", "tokenizers"}


def test_a_long_list_of_topics_is_cut_and_says_so(sample):
    total = len(json.loads(sample("topics", "all", "--limit", 2, "--json").out)["topics"])
    assert f"left out: {total - 2}. `--limit {total}`" in sample("topics", "all", "--limit", 2).out
