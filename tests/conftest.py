import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from bot.settings import Settings
from bot.workspace import open_workspace
from tests.exports import topicbot  # noqa: F401
from tests.fake_slack import serve, slack  # noqa: F401
from tests.office import empty_office, office  # noqa: F401

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Keep a developer's own tokens, proxy and .env file away from the code under test."""
    for name in list(os.environ):
        if name.upper().startswith(("TOPICBOT_", "SLACK_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def workspace(tmp_path):
    with open_workspace(Settings(db=tmp_path / "topicbot.db")) as workspace:
        yield workspace


@pytest.fixture
def shared():
    """The folder of public data sets beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no data sets beside the checkout")
    return folder
