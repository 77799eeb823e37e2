"""A fake Slack that the real SDK and Bolt talk to over loopback, with the scopes and events of manifest.yml.

    def test_it(slack, serve):
        ada = slack.add_user("Ada", tz="Europe/Helsinki")      # admin=, guest=, outsider=
        general = slack.add_channel("general", [ada])          # private=, shared=, archived=, bot=False
        ts = slack.post(general, ada, "Hello", at=1.6e9)       # reply, edit, delete, invite, archive: happenings.py
        serve.start(sync_seconds=1)                            # stop(), kill(), log, db
        answer = slack.command(ada, general, "all").answer()   # shortcut, mention, open_home: asking.py
        modal = slack.click(answer, "Rename").answer(surface="modal")
        slack.submit(modal, {"title": "Greetings"})
        assert "Hello" in answer.text and not pings(answer.payload)

`slack.shown`, `posts()`, `seen_by()`, `calls` and `scopes_needed` record what the bot did, and `slack.wait(condition)`
waits for anything. `slack.faults` injects failures, and `slack.load_export(path)` fills the workspace.
`differences(slack, db)` lists where the store departs from it.
Outside pytest: `with FakeSlack() as slack`, and `Serve(slack, folder)`.
"""

from tests.fake_slack.blockkit import message_problems, pings, view_problems, visible_text
from tests.fake_slack.comparing import differences, stored
from tests.fake_slack.fixtures import serve, slack
from tests.fake_slack.process import Serve
from tests.fake_slack.server import Call
from tests.fake_slack.state import ADDRESS, APP_TOKEN, BOT_ID, BOT_TOKEN, BOT_USER, SIGNING_SECRET, TEAM
from tests.fake_slack.workspace import FakeSlack

__all__ = [
    "ADDRESS",
    "APP_TOKEN",
    "BOT_ID",
    "BOT_TOKEN",
    "BOT_USER",
    "SIGNING_SECRET",
    "TEAM",
    "Call",
    "FakeSlack",
    "Serve",
    "differences",
    "message_problems",
    "pings",
    "serve",
    "slack",
    "stored",
    "view_problems",
    "visible_text",
]
