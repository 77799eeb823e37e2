"""Questions that nobody else replied to."""

from collections.abc import Sequence

from analysis.model import Activity
from analysis.quotes import open_question
from bot.workspace import Workspace


def unanswered(workspace: Workspace, activities: Sequence[Activity], limit: int | None) -> list[Activity]:
    alone = sorted((row for row in activities if len(row.people) == 1), key=lambda row: -row.began)
    talks = workspace.talks(row.discussion for row in alone)
    return [row for row in alone if row.discussion in talks and open_question(talks[row.discussion])][:limit]
