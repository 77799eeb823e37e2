"""The steps of the analysis in order. Each does only what changed, and one process runs them at a time."""

import time

from filelock import FileLock

from bot.pipeline.linking import link_changes
from bot.workspace import Workspace
from storage.facts import remember


def analysis_lock(workspace: Workspace) -> FileLock:
    return FileLock(f"{workspace.settings.db.resolve()}.analysis.lock", mode=0o600)


def analyse(workspace: Workspace) -> None:
    with analysis_lock(workspace):
        link_changes(workspace)
        remember(workspace.db, "last_analysis", time.time())
