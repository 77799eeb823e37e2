"""Settings, from the environment or a `.env` file in the working folder."""

import os
import re
import unicodedata
from datetime import time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from dotenv.parser import parse_stream
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from analysis.errors import InputError
from analysis.model import DiscussionMethod, TopicMethod
from bot.periods import parse_clock, parse_weekday, parse_zone

PREFIX = "TOPICBOT_"
ENV_FILE = Path(".env")


def _typed(parse: Any) -> BeforeValidator:
    def read(value: Any) -> Any:
        try:
            return parse(value) if isinstance(value, str) else value
        except InputError as error:
            raise ValueError(error) from None

    return BeforeValidator(read)


def _names(text: str) -> set[str]:
    return {name.strip().lstrip("#") for name in text.split(",")} - {""}


def _channel_names(names: frozenset[str]) -> frozenset[str]:
    if any(set(name) & set(" ;#“”") for name in names):
        raise ValueError("separate the channels with commas, as in hr,legal")
    return frozenset(unicodedata.normalize("NFC", name) for name in names)


def _address(text: str) -> str:
    return f"https://{text.strip().removeprefix('https://').removeprefix('http://').rstrip('/')}/"


def _token(prefix: str, page: str) -> AfterValidator:
    def check(token: SecretStr | None) -> SecretStr | None:
        value = token.get_secret_value().strip() if token else ""
        if token and not (value.startswith(prefix) and value.isascii() and len(value.split()) == 1):
            raise ValueError(f"it must be one word that starts with {prefix}; copy it from the app's {page} page")
        return SecretStr(value) if token else None

    return AfterValidator(check)


Names = Annotated[frozenset[str], NoDecode, _typed(_names)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
        str_strip_whitespace=True,
    )

    db: Annotated[Path, AfterValidator(Path.expanduser)] = Path("topicbot.db")
    timezone: Annotated[ZoneInfo, _typed(parse_zone)] = ZoneInfo("UTC")
    workspace_url: Annotated[str | None, _typed(_address)] = Field(None, pattern=r"^https://[A-Za-z0-9.:-]+/$")

    slack_bot_token: Annotated[SecretStr | None, _token("xoxb-", "OAuth & Permissions")] = Field(
        None, validation_alias="SLACK_BOT_TOKEN"
    )
    slack_app_token: Annotated[SecretStr | None, _token("xapp-", "Basic Information")] = Field(
        None, validation_alias="SLACK_APP_TOKEN"
    )
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: str = Field("https://slack.com/api/", validation_alias="SLACK_API_URL", pattern=r"^https?://.+/$")
    http_host: str = "127.0.0.1"
    http_port: int = Field(3000, ge=1, le=65535)
    command: str = Field("/topics", pattern=r"^/[a-z0-9_-]{1,31}$")

    join_public_channels: bool = False
    excluded_channels: Annotated[Names, AfterValidator(_channel_names)] = frozenset()
    retention_days: int | None = Field(None, ge=1)
    sync_seconds: float = Field(3600, gt=0)
    analysis_seconds: float = Field(600, gt=0)

    digest_day: Annotated[int, _typed(parse_weekday)] = 0
    digest_time: Annotated[time, _typed(parse_clock)] = time(9)
    summary_channel: str | None = None

    human_bots: Names = frozenset()
    discussion_method: Annotated[DiscussionMethod, _typed(str.lower)] = "linker"
    topic_method: Annotated[TopicMethod, _typed(str.lower)] = "clusters"
    languages: Names = frozenset()
    word_vectors: Path | None = None
    context_weighting: bool = True
    blend_ratio: float | None = Field(None, ge=0, le=1)
    messages_per_cluster: float = Field(5.5, ge=1)
    lda_topics: int | None = Field(None, ge=2)


def variable(field: str) -> str:
    """The environment variable that sets `field`."""
    return field.upper() if field.upper().startswith("SLACK_") else PREFIX + field.upper()


def load_settings(**overrides: Any) -> Settings:
    _refuse_unknown([*os.environ, *_env_file_names()])
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"{variable(str(problem['loc'][0]))}: {cause}.") from None


def _env_file_names() -> list[str]:
    if not ENV_FILE.is_file():
        return []
    try:
        with ENV_FILE.open(encoding="utf-8-sig") as file:
            lines = list(parse_stream(file))
    except UnicodeDecodeError:
        raise InputError(f"{ENV_FILE} is not UTF-8 text. Save it again as UTF-8.") from None
    for line in lines:
        if line.error or (line.key and line.value is None):
            raise InputError(f"{ENV_FILE}, line {line.original.line}: expected NAME=value.")
        # "hr, #legal" would lose its second channel as a comment.
        rest = line.original.string.partition("=")[2].replace(line.value or "", "", 1)
        if "CHANNEL" in (line.key or "").upper() and re.search(r"#\w", rest):
            raise InputError(f"{ENV_FILE}: {line.key}: a # after a space starts a comment. Leave the # out.")
    return [line.key for line in lines if line.key]


def _refuse_unknown(names: list[str]) -> None:
    """A mistyped retention or exclusion would otherwise do nothing, silently."""
    known = [variable(field) for field in Settings.model_fields]
    for name in map(str.upper, names):
        if name.startswith(PREFIX) and name not in known:
            raise InputError(f"{name} is not a setting. Did you mean {get_close_matches(name, known, 1, 0)[0]}?")
