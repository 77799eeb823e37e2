"""Settings, from the environment or a `.env` file in the working folder."""

from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from analysis.errors import InputError

DiscussionMethod = Literal["linker", "vsm", "lsa", "wcd", "wmd", "blend-wcd", "blend-wmd"]
TopicMethod = Literal["clusters", "lda", "lda-messages"]


def _split(value: Any) -> Any:
    return {name.strip().lstrip("#") for name in value.split(",")} - {""} if isinstance(value, str) else value


Names = Annotated[frozenset[str], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TOPICBOT_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    db: Path = Path("topicbot.db")
    timezone: ZoneInfo = ZoneInfo("UTC")
    workspace_url: str | None = None

    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: str = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")
    command: str = "/topics"

    join_public_channels: bool = False
    excluded_channels: Names = frozenset()
    retention_days: int | None = Field(None, ge=1)
    sync_seconds: float = Field(3600, gt=0)
    analysis_seconds: float = Field(600, gt=0)

    digest_time: time = time(9)
    summary_channel: str | None = None

    human_bots: Names = frozenset()
    discussion_method: DiscussionMethod = "linker"
    topic_method: TopicMethod = "clusters"
    languages: Names = frozenset()
    word_vectors: Path | None = None
    context_weighting: bool = True
    blend_ratio: float | None = Field(None, ge=0, le=1)
    lda_topics: int | None = Field(None, ge=2)


def load_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        raise InputError(str(error.errors()[0])) from None
