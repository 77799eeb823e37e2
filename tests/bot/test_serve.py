"""`topicbot serve` as a process, against the fake Slack."""

import json
import os
import signal
import subprocess
import time
import urllib.error
import urllib.request

import pytest

from analysis.model import DAY
from storage.database import opened, transaction
from storage.facts import time_of
from storage.messages import find_message
from storage.stale import Step, has_changes, has_stale
from storage.sync import coverage
from tests.fake_slack import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET, Serve
from tests.office import ENGINEERING, GENERAL, MAYA, PRIYA, TOMAS, Office, free_port, load_sample

TODAY = time.strftime("%A", time.gmtime())


def stored(serve, channel, ts):
    with opened(serve.db) as db:
        return find_message(db, channel, ts)


def analysed_since(serve, moment):
    with opened(serve.db) as db:
        return time_of(db, "last_analysis") > max(moment, time_of(db, "last_sync")) > 0


def is_up_to_date(serve):
    with opened(serve.db) as db, transaction(db, write=False):
        is_fetched = time_of(db, "last_sync") and all(state.is_complete for state in coverage(db).values())
        return is_fetched and not has_changes(db) and not any(has_stale(db, step) for step in Step)


def children(serve):
    listed = subprocess.run(["pgrep", "-f", "-P", str(serve.process.pid), "spawn_main"], capture_output=True, text=True)
    return list(map(int, listed.stdout.split()))


def test_the_whole_job(slack, serve, topicbot, tmp_path):
    load_sample(slack, tmp_path / "sample")
    office = Office(slack, serve.db)
    serve.start(summary_channel="general", analysis_seconds=1, join_public_channels=True)
    slack.add_channel("elsewhere", [MAYA], bot=False)
    private = slack.add_channel("board", [MAYA], private=True, bot=False)
    slack.invite(private)
    slack.wait(lambda: slack.posts(private) and len(slack.posts()) == 7, 90, lambda: serve.log)
    slack.wait(lambda: is_up_to_date(serve), 90)
    assert "SAML" in office.ask("30d").text and "SAML" in office.ask("search saml").text

    secret = "xoxb-" + "1234567890-abcdefghij"
    ts = slack.post(ENGINEERING, TOMAS, f"The zebrafig deploy key {secret} is rejected by staging, any ideas?")
    slack.wait(lambda: stored(serve, ENGINEERING, ts))
    assert "zebrafig deploy key [masked]" in slack.shortcut(PRIYA, ENGINEERING, ts).answer().text
    assert "zebrafig" in slack.mention(PRIYA, ENGINEERING, thread=ts).answer().text

    soon = time.strftime("%A %H:%M:%S UTC", time.gmtime(time.time() + 6))
    office.ask(f"digest {soon}"), office.ask(f"digest me {soon}")
    (digest,) = slack.wait(lambda: office.posted("personal") and office.posted("digest"), 90, lambda: serve.log)
    assert "SAML" in digest.text and digest.channel == ENGINEERING

    second = Serve(slack, tmp_path).start(wait=False)
    assert second.process.wait(60) == 2 and "already serving" in second.log
    assert topicbot("health") == (0, "ok\n", "") and topicbot("backup", "copy.db").status == 0
    assert topicbot("doctor").status == 0
    status = json.loads(topicbot("status", "--json").out)
    assert status["last_sync"] and status["last_analysis"] and not status["missing_scopes"]

    assert serve.stop() == 0
    assert not [
        word for word in ("zebrafig", "SAML", secret, BOT_TOKEN, APP_TOKEN, "ERROR", "leak") if word in serve.log
    ]


def test_a_killed_analysis_leaves_the_last_result_in_service_and_starts_again(slack, serve, tmp_path):
    load_sample(slack, tmp_path / "sample")
    office = Office(slack, serve.db)
    office.catch_up()
    serve.start(analysis_seconds=0.5)
    (worker,) = slack.wait(lambda: children(serve))
    os.kill(worker, signal.SIGKILL)
    killed = time.time()
    assert "SAML" in office.ask("30d").text
    slack.wait(lambda: analysed_since(serve, killed), 60, lambda: serve.log)


def test_a_crash_just_after_posting_gives_one_digest(slack, serve, tmp_path):
    load_sample(slack, tmp_path / "sample")
    office = Office(slack, serve.db)
    office.catch_up()
    office.post_due(time.time() - 30 * DAY)

    def crash(call):
        if call.method == "chat.postMessage" and call.args["channel"] == ENGINEERING:
            slack.after_call = None
            serve.kill()

    slack.after_call = crash
    serve.start(digest_day=TODAY, digest_time="0:00")
    slack.wait(lambda: serve.process is None, 90, lambda: serve.log)
    office.configure(digest_day=TODAY, digest_time="0:00")
    for later in (0, 60, 120):
        office.post_due(time.time() + later)
    assert len(office.posted("digest", ENGINEERING)) == len(office.posted("digest", GENERAL)) == 1


def test_over_http_only_signed_requests_are_answered(slack, serve):
    person, port = slack.add_user("Ada"), free_port()
    channel = slack.add_channel("team", [person])
    slack.delivery.url = f"http://127.0.0.1:{port}/slack/events"
    serve.start(wait=False, SLACK_APP_TOKEN="", SLACK_SIGNING_SECRET=SIGNING_SECRET, http_port=port)
    slack.wait(lambda: "Listening" in serve.log, 60, lambda: serve.log)
    assert "How to ask" in slack.command(person, channel, "help").answer().text
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(slack.delivery.url, f"command=/topics&text=zebrafig&user_id={person}".encode())
    assert serve.stop() == 0 and "zebrafig" not in serve.log


@pytest.mark.parametrize("name", ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"])
def test_a_bad_token_gives_one_line_that_names_the_fix(slack, serve, topicbot, monkeypatch, name):
    wrong = slack.environment[name][:5] + "wrong"
    serve.start(wait=False, **{name: wrong})
    assert serve.process.wait(60) == 2
    assert len(serve.log.splitlines()) == 1 and f"Slack refuses {name}" in serve.log
    monkeypatch.setenv(name, wrong)
    status, out, _ = topicbot("doctor")
    assert status == 1 and f"FIX  Slack refuses {name}" in out
    assert topicbot("health").status == 1


def test_doctor_and_status_name_missing_scopes(slack, topicbot):
    slack.scopes -= {"im:write"}
    assert "Scopes are missing: im:write" in topicbot("doctor").out
    assert "Missing scopes: im:write" in topicbot("status").out


def test_doctor_names_the_call_that_failed(slack, topicbot):
    slack.faults.fail("users.conversations", 500)
    assert "Slack answered users.conversations with http_500" in topicbot("doctor").out


def test_doctor_notices_a_mistyped_exclusion(slack, topicbot, monkeypatch):
    slack.add_channel("random")
    monkeypatch.setenv("TOPICBOT_EXCLUDED_CHANNELS", "hr,randm")
    assert "has randm, so #random is stored" in topicbot("doctor").out
