"""Holds the code, the manifest and the docs together."""

import ast
import re
from pathlib import Path

import pytest
import yaml
from slack_bolt import App
from slack_sdk import WebClient

from bot.cli.main import COMMANDS
from bot.doctor import SCOPES
from bot.ingest.events import register_events
from bot.settings import Settings, variable
from bot.slack import commands, listeners
from bot.slack.client import patient_client

ROOT = Path(__file__).resolve().parents[1]
MANIFEST = yaml.safe_load((ROOT / "manifest.yml").read_text("utf-8"))

# From Slack's reference for each method, given the kinds of channel that the bot calls it on.
METHOD_SCOPES = {
    "apps_connections_open": [],
    "auth_test": [],
    "chat_postEphemeral": ["chat:write"],
    "chat_postMessage": ["chat:write"],
    "chat_update": ["chat:write"],
    "conversations_history": ["channels:history", "groups:history", "im:history"],
    "conversations_info": ["channels:read", "groups:read"],
    "conversations_join": ["channels:join"],
    "conversations_list": ["channels:read"],
    "conversations_members": ["channels:read", "groups:read"],
    "conversations_open": ["im:write"],
    "conversations_replies": ["channels:history", "groups:history"],
    "files_delete": ["files:write"],
    "files_info": ["files:read"],
    "files_upload_v2": ["files:write"],
    "users_conversations": ["channels:read", "groups:read"],
    "users_info": ["users:read"],
    "users_list": ["users:read"],
    "views_open": [],
    "views_publish": [],
    "views_update": [],
}


def nodes(package):
    return [node for path in (ROOT / package).rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def imports(package):
    found = nodes(package)
    plain = {alias.name for node in found if isinstance(node, ast.Import) for alias in node.names}
    return plain | {node.module for node in found if isinstance(node, ast.ImportFrom)}


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("analysis", {"bot", "storage", "sqlite3", "slack_sdk", "slack_bolt"}),
        ("storage", {"bot", "slack_sdk", "slack_bolt"}),
    ],
)
def test_imports_run_one_way(package, forbidden):
    assert not {name.partition(".")[0] for name in imports(package)} & forbidden


@pytest.mark.parametrize("package", ["analysis", "bot"])
def test_only_storage_runs_sql(package):
    assert not [node for node in nodes(package) if isinstance(node, ast.Attribute) and node.attr.startswith("execute")]


def test_the_manifest_asks_for_exactly_the_scopes_that_the_code_uses():
    called = {node.attr for node in nodes("bot") if isinstance(node, ast.Attribute)} & set(vars(WebClient))
    needed = {scope for method in called for scope in METHOD_SCOPES[method]} | {"commands", "app_mentions:read"}
    assert needed == set(MANIFEST["oauth_config"]["scopes"]["bot"]) == SCOPES


def test_the_manifest_subscribes_to_exactly_the_events_that_have_listeners(slack):
    heard = set()

    class Recording(App):
        def event(self, event):
            heard.add(event)
            return super().event(event)

    app, settings = Recording(client=patient_client(Settings())), Settings()
    register_events(app, settings, lambda: None).close()
    listeners.register_requests(app, settings, None)
    assert heard == {event.partition(".")[0] for event in MANIFEST["settings"]["event_subscriptions"]["bot_events"]}
    assert [shortcut["callback_id"] for shortcut in MANIFEST["features"]["shortcuts"]] == [listeners.SHORTCUT]
    assert [command["command"] for command in MANIFEST["features"]["slash_commands"]] == [settings.command]


def test_every_command_and_setting_is_documented():
    pages = {name: (ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in ("commands", "settings")}
    assert not [name for name in COMMANDS if f"`topicbot {name}" not in pages["commands"]]
    assert not [name for name in commands.COMMANDS if f"`/topics {name}" not in pages["commands"]]
    assert not [name for name in map(variable, Settings.model_fields) if f"`{name}`" not in pages["settings"]]


def test_every_link_between_docs_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links and not [link for link in links if not link.exists()]
