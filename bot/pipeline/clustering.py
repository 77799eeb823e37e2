"""Finds discussions by the thesis's methods, for the command line and for a bot that is set to use one."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from math import inf, nextafter

from analysis.linker.links import Link
from analysis.model import Period, Post
from analysis.thesis.history import History
from analysis.thesis.methods import BLENDS, DEFAULT_RATIO, Corpus
from analysis.thesis.tuning import Blend, tune_blend
from bot.periods import parse_period
from bot.pipeline.corpora import period_talk, read_history
from bot.pipeline.placing import save_links, silent_messages
from bot.progress import announce, progress
from bot.settings import Settings
from bot.workspace import Workspace
from storage.changes import changed_channels, changed_times, latest_change
from storage.channels import all_channels
from storage.database import Database, transaction
from storage.discussions import review_shrunk

NO_LIMIT = -1
# From this many messages of history, fitting takes long enough to deserve a word.
LONG_HISTORY = 2_000


def cluster_period(workspace: Workspace, period: Period, method: str) -> dict[tuple[str, str], str]:
    """A discussion id for each (channel, ts) of people's talk. As in the thesis: across channels, blind to threads."""
    with transaction(workspace.db, write=False):
        talk = period_talk(workspace, workspace.channels, period)
        history = read_history(workspace, workspace.channels, talk)
    if len(history.posts) >= LONG_HISTORY:
        announce(f"Fitting {method} to {len(history.posts):,} messages and clustering {len(talk):,}…")
    blend = choose_blend(workspace.settings, history, method, period)
    ids: dict[int, str] = {}
    return {
        (post.channel, post.ts): ids.setdefault(label, f"{post.channel}-{post.ts}")
        for post, label in zip(talk, _cluster(workspace.settings, talk, history, method, blend), strict=True)
    }


def choose_blend(settings: Settings, history: History, method: str, held_out: Period) -> Blend:
    if method not in BLENDS:
        return Blend(DEFAULT_RATIO)
    if settings.blend_ratio is not None:
        return Blend(settings.blend_ratio)
    return tune_blend(history, method, held_out, settings.context_weighting)


def month_of(time: float) -> Period:
    """In UTC, so that a change of time zone moves no message to another month."""
    moment = datetime.fromtimestamp(time, UTC)
    return parse_period(f"{moment:%Y-%m}", moment)


def _cluster(settings: Settings, talk: list[Post], history: History, method: str, blend: Blend) -> list[int]:
    corpus = Corpus(talk, history, settings.context_weighting)
    clusters = corpus.cluster_count(settings.messages_per_cluster)
    return list(corpus.tree(method, clusters, blend.ratio).discussions(clusters))


def cluster_changes(workspace: Workspace) -> None:
    """Cluster again each month that the change log touches. The caller holds the analysis lock.

    Public channels are clustered together. Each private one is fitted and clustered alone, so it shapes no other.
    """
    public = {id for id, channel in all_channels(workspace.db).items() if not channel.is_private}
    for channels in [public, *({id} for id in changed_channels(workspace.db) if id not in public)]:
        _cluster_months(workspace, channels)
    review_shrunk(workspace.db)


def _cluster_months(workspace: Workspace, channels: Collection[str]) -> None:
    """Newest first, so that one fitting serves as many months as its history holds."""
    db, settings, method = workspace.db, workspace.settings, workspace.settings.discussion_method
    history, blend = History([]), Blend(DEFAULT_RATIO)
    for month in progress(_changed_months(db, channels), "Clustering", "months"):
        with transaction(db, write=False):
            latest, changes = latest_change(db), {id: _changes_in(db, id, month) for id in channels}
            talk = period_talk(workspace, channels, month)
            is_unfitted = talk and not (history.posts and history.posts[0].time <= talk[0].time)
            if is_unfitted:
                history = read_history(workspace, channels, talk)
        if is_unfitted:
            blend = choose_blend(settings, history, method, month)
        links = _links_by_channel(talk, _cluster(settings, talk, history, method, blend))
        with transaction(db):
            for channel in sorted(channels):
                threaded, unlinked = silent_messages(workspace, channel, changes[channel], list(links[channel]))
                save_links(db, channel, links[channel], threaded, unlinked, changes[channel], latest)


def _changed_months(db: Database, channels: Collection[str]) -> list[Period]:
    months = set()
    for channel in channels:
        after = -inf
        while times := changed_times(db, channel, after, 1):
            months.add(month := month_of(times[0]))
            after = nextafter(month.end, 0)
    return sorted(months, key=lambda month: -month.start)


def _changes_in(db: Database, channel: str, month: Period) -> list[float]:
    times = changed_times(db, channel, nextafter(month.start, -inf), NO_LIMIT)
    return times[: bisect_left(times, month.end)]


def _links_by_channel(talk: list[Post], labels: list[int]) -> defaultdict[str, dict[Post, Link]]:
    """A reply follows its thread. Any other message follows the first such one of its cluster and channel."""
    firsts: dict[tuple[str, int], str] = {}
    links: defaultdict[str, dict[Post, Link]] = defaultdict(dict)
    for post, label in zip(talk, labels, strict=True):
        links[post.channel][post] = Link(post.thread or firsts.setdefault((post.channel, label), post.ts))
    return links
