import json
import re

import pytest

from analysis.model import Kind
from bot.ingest.export import open_export
from bot.sample import SAMPLE_DIGEST_CHANNEL, SAMPLE_MESSAGE, write_sample_export
from bot.sample.transcript import read_transcript


def test_the_sample_reads_as_an_export_of_four_weeks(tmp_path):
    write_sample_export(tmp_path)
    with open_export(tmp_path) as export:
        messages = [message for day in export.days for message in export.read_day(*day)]
    by_key = {(message.channel, message.ts): message for message in messages}
    assert len(by_key) == len(messages) > 400
    assert len(export.people) == 10
    assert SAMPLE_DIGEST_CHANNEL in {channel.name for channel in export.channels.values()}
    assert {message.kind for message in messages} == {Kind.PERSON, Kind.BOT, Kind.NOTICE}
    assert all((each.channel, each.thread) in by_key and each.thread < each.ts for each in messages if each.thread)
    assert by_key[SAMPLE_MESSAGE].text.startswith("wait pls") and not by_key[SAMPLE_MESSAGE].thread
    days = sorted(file.stem for file in tmp_path.glob("*/*.json"))
    assert (days[0], days[-1]) == ("2026-06-01", "2026-06-28")
    assert all(channel["members"] for channel in json.loads((tmp_path / "channels.json").read_text()))


def test_the_sample_names_no_real_address(tmp_path):
    write_sample_export(tmp_path)
    text = " ".join(file.read_text() for file in tmp_path.rglob("*.json"))
    hosts = re.findall(r"(?:https?://|\w@)([\w.-]+)", text)
    assert {".".join(host.split(".")[-2:]) for host in hosts} == {"example.com"}


def test_a_mistyped_transcript_line_is_not_dropped_silently():
    with pytest.raises(ValueError, match="9:14 priya"):
        read_transcript("= 2026-06-01\n9:14 priya: hello")
