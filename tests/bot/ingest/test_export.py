import json
import unicodedata
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from analysis.model import Kind, Message, is_talk
from bot.ingest import archive
from bot.ingest.export import open_export
from bot.ingest.importing import import_export
from bot.ingest.payloads import to_message
from bot.periods import ALL_TIME
from storage.channels import all_channels
from storage.database import opened
from storage.messages import messages_between
from storage.people import display_names
from tests.exports import GENERAL, record, write_zip

DB = Path("topicbot.db")
DAY = "general/2020-01-01.json"
SMALL = {"channels.json": [GENERAL], DAY: [record("1577880000.000100")]}


def stored():
    """Each channel's name, with its messages."""
    with opened(DB) as db:
        return {channel.name: list(messages_between(db, id, ALL_TIME)) for id, channel in all_channels(db).items()}


def texts():
    return {name: [message.text for message in messages] for name, messages in stored().items()}


def dump():
    with opened(DB) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        return {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


@pytest.fixture
def load(topicbot):
    return lambda files, *options: topicbot("import", write_zip(Path("export.zip"), files), *options)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"thread_ts": "5.000000"}, {"thread": "5.000000"}),
        ({"thread_ts": "10.000100", "reply_count": 2}, {"thread": None}),
        ({"subtype": "tombstone", "user": "USLACKBOT", "text": "Deleted."}, {"kind": Kind.DELETED, "text": ""}),
        (
            {"subtype": "thread_broadcast", "thread_ts": "5.000000", "root": record("5.000000", "parent")},
            {"kind": Kind.PERSON, "thread": "5.000000", "text": "hello"},
        ),
        ({"bot_id": "B1"}, {"kind": Kind.BOT}),
        ({"subtype": "bot_message", "user": None, "username": "ada"}, {"kind": Kind.BOT, "author": "ada"}),
        ({"subtype": "channel_name", "old_name": "meta", "name": "admin"}, {"kind": Kind.NOTICE}),
        ({"subtype": "huddle_thread", "text": ""}, {"kind": Kind.NOTICE, "text": ""}),
        (
            {"text": "", "attachments": [{"title": "Lunch?", "text": "Vote"}, {"fallback": "Poll"}]},
            {"text": "Lunch?\nVote\nPoll"},
        ),
        ({"text": "", "files": [{"title": "a<b.png"}, {"mode": "tombstone"}]}, {"text": "a&lt;b.png"}),
        (
            {
                "text": "",
                "blocks": [
                    {"type": "section", "text": {"type": "mrkdwn", "text": "*Hi*"}},
                    {
                        "type": "rich_text",
                        "elements": [
                            {
                                "type": "rich_text_section",
                                "elements": [{"type": "text", "text": "<!here> "}, {"type": "user", "user_id": "U2"}],
                            }
                        ],
                    },
                ],
            },
            {"text": "*Hi*\n&lt;!here&gt; <@U2>"},
        ),
        ({"text": None, "user": None}, {"text": "", "author": ""}),
        ({"text": "a\0b \ud83d か\u3099"}, {"text": "ab  が"}),
        (
            {"subtype": "message_changed", "message": record("5.000000", "new", edited={"ts": "9.0"})},
            {"ts": "5.000000", "edited": 9},
        ),
    ],
)
def test_odd_records_become_messages(fields, expected):
    message = to_message("C1", record("10.000100") | fields)
    assert {name: getattr(message, name) for name in expected} == expected


def test_a_bridged_person_counts_as_talking_only_when_named():
    bridged = Message("C1", "1.0", "ada", "hi", kind=Kind.BOT, bot="B1")
    assert [is_talk(bridged, frozenset(names)) for names in ((), ["B1"], ["ada"], ["B2"])] == [False, True, True, False]


def test_channels_are_found_however_their_folders_are_named(load):
    same_ts, composed = "1577880000.000100", "データ"
    channels = [GENERAL, {"id": "C2", "name": "by-id"}, {"id": "C3", "name": "empty"}, {"id": "C4", "name": composed}]
    files = {
        "channels.json": channels,
        "lists.json": [""],
        "general/canvas_in_the_conversation.json": {"not": "a day"},
        "general/._2020-01-01.json": b"\0\5\26\7",
        "__MACOSX/general/2020-01-02.json": b"\0\5\26\7",
        **{
            f"{folder}/2020-01-01.json": [record(same_ts, folder[0])]
            for folder in ("general", "C2", "unlisted", unicodedata.normalize("NFD", composed))
        },
    }
    assert load(files).status == 0
    assert texts() == {"general": ["g"], "by-id": ["C"], "empty": [], composed: ["テ"], "unlisted": ["u"]}
    assert "Stored 0 new" in load(files).out


def test_japanese_folder_names_are_read_without_the_utf8_flag(topicbot):
    name = "雑談"
    path = write_zip(
        Path("export.zip"), {"channels.json": [{"id": "C1", "name": name}], "AAAAAA/2020-01-01.json": SMALL[DAY]}
    )
    path.write_bytes(path.read_bytes().replace(b"AAAAAA", name.encode()))
    topicbot("import", path)
    assert texts() == {name: ["hello"]}


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda name, text: (f"Acme export/{name}", text.encode()),
        lambda name, text: (name.replace("/", "\\"), text.encode()),
        lambda name, text: (f"./{name}", text.encode("utf-8-sig")),
        lambda name, text: (name, text.replace("\n", "\r\n").encode("utf-16")),
    ],
)
def test_an_export_reads_the_same_however_it_was_saved_again(load, rewrite):
    load(dict(rewrite(name, json.dumps(content, indent=1)) for name, content in SMALL.items()))
    assert texts() == {"general": ["hello"]}


def test_a_folder_reads_as_its_zip_does(topicbot):
    with zipfile.ZipFile(write_zip(Path("export.zip"), SMALL)) as export:
        export.extractall("folder")
    topicbot("import", "folder")
    assert texts() == {"general": ["hello"]}


def test_each_workspace_of_a_grid_export_is_read(load):
    load(
        {
            "org_users.json": [{"id": "U1", "name": "ada"}],
            **{f"teams/a/{name}": content for name, content in SMALL.items()},
            "teams/b/channels.json": [{"id": "C2", "name": "sales"}],
            "teams/b/sales/2020-01-01.json": [record("1.0", "b")],
        }
    )
    assert texts() == {"general": ["hello"], "sales": ["b"]} and dump()["people"] == [("U1", "ada")]


def test_threads_are_joined_across_files_and_years(load, topicbot):
    parent, orphan = "1577923199.000100", "1500000000.000000"  # the day file's name is no guide to the time
    replies = [
        record("1640000000.000100", thread_ts=parent),
        *(record(f"164000000{n}.000200", thread_ts=orphan) for n in (1, 2)),
    ]
    load({"channels.json": [GENERAL], "general/2019-12-31.json": [record(parent)], "general/2021-12-20.json": replies})
    found = [json.loads(line)["discussion"] for line in topicbot("discussions", "all", "--json").out.splitlines()]
    assert found[0] == found[1] and found[2] == found[3] and len(found) == 4
    assert parent in topicbot("discussions", "2020-01-01", "--json").out


def test_names_come_from_users_then_profiles_and_the_latest_channel_name_wins(load):
    profiles = [
        record(f"{n}.0", user=user, user_profile={"display_name": "", "real_name": "Profile"})
        for n, user in enumerate(("U1", "U2"), 1)
    ]
    load({"channels.json": [GENERAL], "users.json": [{"id": "U1", "profile": {"display_name": "Ada"}}], DAY: profiles})
    load({"channels.json": [{"id": "C1", "name": "renamed"}]})
    with opened(DB) as db:
        assert display_names(db) == {"U1": "Ada", "U2": "Profile"}
    assert list(texts()) == ["renamed"]


@pytest.mark.parametrize(
    ("options", "expected"), [((), {"general"}), (("--private",), {"general", "board", "flagged"})]
)
def test_private_channels_load_only_when_asked_and_direct_messages_never(load, options, expected):
    lists = {
        "channels.json": [GENERAL, {"id": "C9", "name": "flagged", "is_private": True}],
        "groups.json": [{"id": "G1", "name": "board"}],
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
        "mpims.json": [{"id": "G2", "name": "ada--ben"}],
    }
    folders = ("general", "flagged", "board", "D1", "ada--ben", "D0UNLISTED1", "mpdm-ada--cy-1")
    load(lists | {f"{folder}/2020-01-01.json": SMALL[DAY] for folder in folders}, *options)
    assert set(stored()) == expected
    assert {name for _, name, is_private, *_ in dump()["channels"] if not is_private} == {"general"}


def test_only_records_without_a_ts_are_skipped_and_they_are_counted(load):
    result = load({"channels.json": [GENERAL], DAY: [{"ts": "1.0"}, {"text": "when?"}, record("2.0", user="U404"), {}]})
    assert len(stored()["general"]) == 2 and "skipped for having no ts: 2" in result.out


def test_importing_twice_changes_nothing(load):
    load(SMALL)
    before = dump()
    assert load(SMALL).status == 0 and dump() == before


def test_an_old_export_revives_no_deletion_and_undoes_no_edit(load):
    load(SMALL | {DAY: [record("1.0", subtype="tombstone"), record("2.0", "new", edited={"ts": "9.0"})]})
    load(SMALL | {DAY: [record("1.0", "deleted"), record("2.0", "old", edited={"ts": "8.0"})]})
    assert texts() == {"general": ["", "new"]}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"readme.txt": b"hi"}, "holds no channels.json"),
        ({"general/2020-01-02.json": b'[{"ts": "1.0"'}, "general/2020-01-02.json: not valid JSON"),
        ({"general/2020-01-02.json": b"\xff\xff\xff\xff"}, "general/2020-01-02.json: not valid JSON"),
        ({"general/2020-01-02.json": {"ts": "1.0"}}, "general/2020-01-02.json: expected a JSON list"),
        ({"general/2020-01-02.json": [{"ts": "noon"}]}, "'noon' is not a message timestamp"),
        ({"general/2020-01-02.json": b"[" * 100_000}, "nested too deeply"),
        ({"channels.json": [{"name": "general"}]}, "channels.json: a record has no 'id'"),
        ({"a/" * 20 + "x.json": []}, "nested deeper than the limit"),
        ({"general/2020-01-02.json": b" " * 300_000}, "larger than the limit"),
        ({f"general/2020-02-1{n}.json": b" " * 190_000 for n in range(9)}, "unpacks to more than the limit"),
    ],
)
def test_a_broken_export_gives_one_line_and_changes_nothing(load, monkeypatch, files, said):
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 200_000)
    monkeypatch.setattr(archive, "MAX_TOTAL_BYTES", 1_000_000)
    broken = files if "readme.txt" in files else SMALL | {DAY: [record("7.0", "new")]} | files
    assert load(broken).status == 2 and not DB.exists()
    load(SMALL)
    before, (status, out, err) = dump(), load(broken)
    assert (status, out, len(err.splitlines())) == (2, "", 1) and "export.zip" in err and said in err
    assert dump() == before


def test_a_truncated_or_missing_zip_is_named(topicbot):
    path = write_zip(Path("export.zip"), SMALL)
    path.write_bytes(path.read_bytes()[:-30])
    assert "export.zip: not a zip file, or a truncated one" in topicbot("import", path).err
    assert "nothing.zip: No such file" in topicbot("import", "nothing.zip").err


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("1.5"),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "text", "elements", "ts", "title"]), inner)
    ),
    max_leaves=5,
)
FIELDS = "ts text user username bot_id subtype thread_ts edited files attachments blocks user_profile"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.dictionaries(st.sampled_from(FIELDS.split()), ANYTHING, max_size=3))
def test_any_record_is_stored_or_refused_by_name(workspace, fields):
    path = write_zip(Path("export.zip"), {"channels.json": [GENERAL], DAY: [{"ts": "1.0", "user": "U1"} | fields]})
    try:
        with open_export(path) as export:
            import_export(workspace, export)
    except InputError as error:
        assert DAY in str(error)
    assert all(isinstance(post.text, str) for post in workspace.posts(messages_between(workspace.db, "C1", ALL_TIME)))


@pytest.mark.parametrize(
    ("name", "count"), [("vim-jp", 12_835), ("r-contributors", 12_564), ("foc", 32_615), ("hubspot", 56_979)]
)
def test_real_exports_import_whole(shared, topicbot, name, count):
    topicbot("import", shared / "data" / "exports" / f"{name}.zip")
    assert json.loads(topicbot("status", "--json").out)["messages"] == count


def test_a_folder_that_is_not_listed_is_named(topicbot, tmp_path):
    days = {f"{folder}/2020-01-01.json": [record("1577836800.000100")] for folder in ("general", "renamed")}
    out = topicbot("import", write_zip(tmp_path / "export.zip", {"channels.json": [GENERAL], **days})).out
    assert "from 2 channels" in out and out.endswith("never in Slack: renamed.\n")


def test_real_history_is_not_mixed_into_the_demo(topicbot, tmp_path):
    assert topicbot("demo", "--db", "demo.db").status == 0
    status, _, err = topicbot("import", write_zip(tmp_path / "a.zip", {"channels.json": [GENERAL]}), "--db", "demo.db")
    assert status == 2 and "made-up" in err
