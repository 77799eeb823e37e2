"""The steps of the analysis, in order. Each does only what changed, and one process runs them at a time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import Timeout

from bot.locks import analysis_lock
from bot.progress import announce
from bot.workspace import Workspace
from storage.changes import relink_everything
from storage.database import transaction
from storage.facts import recall, remember
from storage.stale import Step, has_changes, has_stale, redo_step

_LINKER_SETTINGS = ("discussion_method", "human_bots")
_THESIS_SETTINGS = (
    *_LINKER_SETTINGS,
    "languages",
    "word_vectors",
    "context_weighting",
    "blend_ratio",
    "messages_per_cluster",
)


def analyse(workspace: Workspace, *steps: Step) -> None:
    """Place changed messages in discussions, then run `steps`. A step's code is imported only if it has work."""
    db = workspace.db
    with _analysis_lock(workspace):
        began = time.time()
        _follow_settings(workspace)
        if has_changes(db):
            _find_discussions(workspace)
        if Step.TOPICS in steps:
            if has_stale(db, Step.TOPICS):
                _find_topics(workspace)
            remember(db, "last_analysis", began)
        if Step.SEARCH in steps and has_stale(db, Step.SEARCH):
            from bot.pipeline.indexing import index_discussions

            index_discussions(workspace)


def _find_discussions(workspace: Workspace) -> None:
    if workspace.settings.discussion_method == "linker":
        from bot.pipeline.linking import link_changes

        link_changes(workspace)
    else:
        from bot.pipeline.clustering import cluster_changes

        cluster_changes(workspace)


def _find_topics(workspace: Workspace) -> None:
    if workspace.settings.topic_method == "clusters":
        from bot.pipeline.grouping import group_discussions

        group_discussions(workspace)
    else:
        from bot.pipeline.lda import group_by_lda

        group_by_lda(workspace)


def _follow_settings(workspace: Workspace) -> None:
    """Queue everything again when a setting that shaped the stored results has changed."""
    db, settings = workspace.db, workspace.settings
    shaping = _LINKER_SETTINGS if settings.discussion_method == "linker" else _THESIS_SETTINGS
    values = (getattr(settings, name) for name in shaping)
    linked_by = repr([sorted(value) if isinstance(value, frozenset) else str(value) for value in values])
    grouped_by = f"{settings.topic_method} {settings.lda_topics}"
    if recall(db, "linked_by") == linked_by and recall(db, "grouped_by") == grouped_by:
        return
    with transaction(db):
        if recall(db, "linked_by") not in (None, linked_by):
            relink_everything(db)
        if recall(db, "grouped_by") not in (None, grouped_by):
            redo_step(db, Step.TOPICS)
        remember(db, "linked_by", linked_by)
        remember(db, "grouped_by", grouped_by)


@contextmanager
def _analysis_lock(workspace: Workspace) -> Iterator[None]:
    lock = analysis_lock(workspace.settings)
    try:
        lock.acquire(timeout=2)
    except Timeout:
        announce("Waiting for another topicbot to finish its analysis…")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
