"""Pytest fixtures. Import them into a conftest.py."""

import pytest

from tests.fake_slack.process import Serve
from tests.fake_slack.workspace import FakeSlack


@pytest.fixture
def slack(isolated, monkeypatch):
    """An empty workspace, which any `Settings` made from now on point to. Fails a test that sent a bad payload."""
    with FakeSlack() as fake:
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        yield fake
    assert not fake.violations


@pytest.fixture
def serve(slack, tmp_path):
    """Not yet started. It uses the same database as the `workspace` fixture."""
    process = Serve(slack, tmp_path)
    yield process
    process.kill()
