from pathlib import Path

import pytest

from analysis.errors import InputError
from bot.settings import load_settings

LINES = [
    "SLACK_BOT_TOKEN=xoxb-1",
    "TOPICBOT_TIMEZONE=Europe/Helsinki",
    "TOPICBOT_EXCLUDED_CHANNELS=hr,legal",
    "TOPICBOT_DIGEST_DAY=sunday",
]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES).encode(),
        "\r\n".join(LINES).encode("utf-8-sig"),
        "\n\n".join(f"export {line.replace('=', ' = ')}  # a note" for line in LINES).encode(),
        "\n".join('{}="{}"'.format(*line.split("=")) for line in LINES).encode(),
        b"slack_bot_token=' xoxb-1 '\ntopicbot_timezone=europe/helsinki\nTOPICBOT_EXCLUDED_CHANNELS=#hr,#legal,"
        b"\nTOPICBOT_DIGEST_DAY=Sun\nTOPICBOT_RETENTION_DAYS=\nOTHER=1",
    ],
)
def test_an_env_file_reads_the_same_however_it_was_typed(content):
    Path(".env").write_bytes(content)
    settings = load_settings()
    assert (settings.slack_bot_token.get_secret_value(), settings.timezone.key) == ("xoxb-1", "Europe/Helsinki")
    assert (settings.excluded_channels, settings.digest_day) == ({"hr", "legal"}, 6)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("SLACK_BOT_TOKEN=xapp-hidden", "SLACK_BOT_TOKEN: it must be one word that starts with xoxb-"),
        ("SLACK_APP_TOKEN=“xapp-hidden”", "SLACK_APP_TOKEN: it must be one word that starts with xapp-"),
        ("TOPICBOT_TIMEZONE=Mars", "TOPICBOT_TIMEZONE: 'Mars' is not a time zone"),
        ("TOPICBOT_DIGEST_DAY=1", "TOPICBOT_DIGEST_DAY: '1' is not the name of a weekday"),
        ("TOPICBOT_RETENTION_DAYS=0", "TOPICBOT_RETENTION_DAYS: Input should be greater"),
        ("TOPICBOT_RETENTION_DAY=30", "Did you mean TOPICBOT_RETENTION_DAYS?"),
        ("TOPICBOT_EXCLUDED_CHANNELS=hr legal", "TOPICBOT_EXCLUDED_CHANNELS: separate the channels with commas"),
        ("TOPICBOT_EXCLUDED_CHANNELS=#hr, #legal", "a # after a space starts a comment"),
        ("A=1\nSLACK_BOT_TOKEN: xoxb-hidden", ".env, line 2: expected NAME=value"),
    ],
)
def test_a_bad_setting_gives_one_line_with_the_fix_and_no_token(content, said):
    Path(".env").write_text(content, "utf-8")
    with pytest.raises(InputError) as error:
        load_settings()
    assert said in str(error.value) and "hidden" not in str(error.value) and "\n" not in str(error.value)


def test_an_env_file_in_utf16_is_named():
    Path(".env").write_text(LINES[0], "utf-16")
    with pytest.raises(InputError, match="not UTF-8"):
        load_settings()
