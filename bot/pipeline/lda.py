"""Topics by LDA: for one period on the command line, or stored for the bot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from analysis.coherence.judge import judge_topics
from analysis.lda import SEED, TopicModel, model_talks
from analysis.lda_windows import carry_ids, window_around
from analysis.model import Activity, Label, Period, Post, Talk
from analysis.topics.model import Membership
from analysis.words import language, terms
from bot.periods import ALL_TIME
from bot.progress import progress
from bot.workspace import Workspace
from storage.activity import active_discussions
from storage.stale import Step, stale_discussions
from storage.topics import next_topic_id, save_topics

KEYWORDS = 15
TITLE_WORDS = 3
# A longer period is fitted on a random sample of about this many messages, which bounds time and memory.
MAX_FITTED_MESSAGES = 30_000
BATCH_DISCUSSIONS = 2_000
# "thanks, will do" has fewer terms than this.
MIN_TERMS_OF_TALK = 3


class LdaTopic(NamedTuple):
    id: int
    label: Label
    messages: list[tuple[str, str]]  # channel and ts


def lda_topics(workspace: Workspace, period: Period, method: str) -> list[LdaTopic]:
    """The topics of `period`, largest first, from the stored discussions of every channel. Nothing is stored."""
    active = _oldest_first(active_discussions(workspace.db, workspace.channels, period))
    share = MAX_FITTED_MESSAGES / max(1, sum(activity.messages for activity in active))
    sample = active if share >= 1 else Random(SEED).sample(active, round(share * len(active)))
    model = _fit(workspace, spoken_talks(workspace, sample, period), method)
    if model is None:
        return []
    members: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for batch in _batches(active):
        units = _as_documents(spoken_talks(workspace, batch, period), method)
        for unit, mixture in zip(units, model.mixtures(list(map(model.vocabulary.document, units))), strict=True):
            if mixture.any():
                members[int(mixture.argmax())] += [(post.channel, post.ts) for post in unit]
    labels = [Label(", ".join(words[:TITLE_WORDS]), tuple(words)) for words in model.keywords(KEYWORDS)]
    largest_first = sorted(members, key=lambda topic: (-len(members[topic]), topic))
    return [LdaTopic(id, labels[topic], members[topic]) for id, topic in enumerate(largest_first, 1)]


def group_by_lda(workspace: Workspace) -> None:
    """Place the queued discussions. Each stretch of history is fitted afresh on its public talk. No model is kept."""
    waiting = set(stale_discussions(workspace.db, Step.TOPICS))
    if not waiting:
        return
    active = _oldest_first(active_discussions(workspace.db, workspace.channels, ALL_TIME))
    public = [activity for activity in active if not workspace.channels[activity.channel].is_private]
    private = [activity for activity in active if workspace.channels[activity.channel].is_private]
    ids = {activity.discussion: activity.topic for activity in public}
    for window, _ in _windows(public, [activity for activity in public if activity.discussion in waiting]):
        memberships, verdicts = _regroup(workspace, window, ids)
        save_topics(workspace.db, memberships, verdicts)
        ids |= {discussion: membership.topic for discussion, membership in memberships.items()}
    # Private talk comes last and only joins topics, so it has no say in where public talk is cut or placed.
    for window, due in _windows(public, [activity for activity in private if activity.discussion in waiting]):
        save_topics(workspace.db, _join(workspace, window, due, ids), {})
    silent = waiting - {activity.discussion for activity in active}
    save_topics(workspace.db, dict.fromkeys(silent, Membership(is_chatter=True)), {})


def spoken_talks(workspace: Workspace, active: Sequence[Activity], period: Period = ALL_TIME) -> dict[int, Talk]:
    """What people said in each discussion during `period`, in the languages that are kept."""
    talks = workspace.talks(activity.discussion for activity in active)
    spoken: dict[int, Talk] = {}
    for id in (activity.discussion for activity in active):
        posts = (post for post in talks.get(id, ()) if post.is_talk and period.start <= post.time < period.end)
        spoken[id] = in_kept_languages(workspace, posts)
    return spoken


def in_kept_languages(workspace: Workspace, posts: Iterable[Post]) -> list[Post]:
    languages = workspace.settings.languages
    return [post for post in posts if not languages or language(post.prose) in languages]


def _as_documents(talks: Mapping[int, Talk], method: str) -> list[Talk]:
    if method == "lda-messages":
        return [[post] for talk in talks.values() for post in talk]
    return list(talks.values())


def _fit(workspace: Workspace, talks: Mapping[int, Talk], method: str) -> TopicModel | None:
    return model_talks(_as_documents(talks, method), workspace.settings.lda_topics)


def _regroup(
    workspace: Workspace, window: Sequence[Activity], ids: Mapping[int, int | None]
) -> tuple[dict[int, Membership], dict[int, bool]]:
    """The window's memberships, and whether to show each topic that is new. One that carries on stays as it was."""
    talks = spoken_talks(workspace, window)
    model = _fit(workspace, talks, workspace.settings.topic_method)
    found = _place(model, talks)
    carried = carry_ids(found, ids)
    new = sorted({membership.topic for membership in found.values() if membership.topic is not None} - set(carried))
    new_ids = {topic: id for id, topic in enumerate(new, next_topic_id(workspace.db))}
    shown = _worth_showing(model, talks) if model else []
    return _renamed(found, carried | new_ids), {id: shown[topic] for topic, id in new_ids.items()}


def _worth_showing(model: TopicModel, talks: Mapping[int, Talk]) -> list[bool]:
    messages = (terms(post.prose) for talk in talks.values() for post in talk)
    verdicts = judge_topics(model.keywords(KEYWORDS), messages, terms)
    return [not verdict.is_clear_failure for verdict in verdicts]


def _join(
    workspace: Workspace, window: Sequence[Activity], due: Sequence[Activity], ids: Mapping[int, int | None]
) -> dict[int, Membership]:
    talks = spoken_talks(workspace, window)
    model = _fit(workspace, talks, workspace.settings.topic_method)
    carried = carry_ids(_place(model, talks), ids)
    joined: dict[int, Membership] = {}
    for batch in _batches(due):
        joined |= _renamed(_place(model, spoken_talks(workspace, batch)), carried)
    return joined


def _place(model: TopicModel | None, talks: Mapping[int, Talk]) -> dict[int, Membership]:
    """Each discussion goes whole to its likeliest topic, under the model's own numbers."""
    documents = [model.vocabulary.document(talk) for talk in talks.values()] if model else []
    mixtures = model.mixtures(documents) if model else np.zeros((len(talks), 1))
    return {
        discussion: Membership(is_chatter=True)
        if sum(len(terms(post.prose)) for post in talk) < MIN_TERMS_OF_TALK
        else Membership(int(mixture.argmax()) if mixture.any() else None)
        for (discussion, talk), mixture in zip(talks.items(), mixtures, strict=True)
    }


def _renamed(found: Mapping[int, Membership], ids: Mapping[int, int]) -> dict[int, Membership]:
    return {
        discussion: membership if membership.topic is None else Membership(ids.get(membership.topic))
        for discussion, membership in found.items()
    }


def _windows(public: list[Activity], due: list[Activity]) -> Iterator[tuple[list[Activity], list[Activity]]]:
    """Stretches of public talk that between them cover `due`, each with the part of `due` that it covers."""
    while due:
        first, after = window_around(public, due[0].began)
        end = public[after].began if after < len(public) else ALL_TIME.end
        yield public[first:after], [activity for activity in due if activity.began < end]
        due = [activity for activity in due if activity.began >= end]


def _batches(active: Sequence[Activity]) -> Iterator[Sequence[Activity]]:
    for start in progress(range(0, len(active), BATCH_DISCUSSIONS), "Placing discussions", "batches"):
        yield active[start : start + BATCH_DISCUSSIONS]


def _oldest_first(active: list[Activity]) -> list[Activity]:
    """An order that owes nothing to row ids, so that two databases with the same talk give the same topics."""
    return sorted(active, key=lambda activity: (activity.began, activity.channel))
