"""Stretches of labelled chat, and the altered copies that make one model fit many workspaces."""

import random
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from analysis.model import Post

_OPENING_NAME = re.compile(r"@?([^\s:,]+)[:,]? *")
_SENTENCE_END = re.compile(r"(?:(?<=[?!])|[.,])\s+(?=\S)")
HOUR = 3600
FOREIGN_SHARE = 0.15


@dataclass(frozen=True)
class Scene:
    """Consecutive talk from one channel."""

    talk: Sequence[Post]
    labels: Mapping[str, str]  # discussions by ts; a message without one could be in any
    taught: frozenset[str]  # the messages whose links are learned; the rest are context
    is_foreign: bool = False  # read without the lexicon, like a language that it does not hold

    def questions(self) -> list[int]:
        """The places of the taught messages whose link a thread does not give away."""
        return [index for index, post in enumerate(self.talk) if post.ts in self.taught and not post.thread]

    def discussions(self) -> dict[str, list[Post]]:
        found = defaultdict(list)
        for post in self.talk:
            if post.ts in self.labels:
                found[self.labels[post.ts]].append(post)
        return found


def variations(scene: Scene, chance: random.Random) -> Iterator[Scene]:
    """The scene as it is, quieter, with threads showing, as a small team's, and sometimes in another language."""
    yield scene
    if chance.random() < FOREIGN_SHARE:
        yield _foreign(scene)
    team = _as_a_team(scene, chance)
    for varied in (
        _quieter(scene, chance),
        _with_threads(chance.choice([scene, _quieter(scene, chance)]), chance),
        _with_threads(_as_a_team(scene, chance), chance),
        _with_threads(team, chance) if chance.random() < 0.6 else team,
    ):
        yield _foreign(varied) if chance.random() < FOREIGN_SHARE else varied


def _quieter(scene: Scene, chance: random.Random) -> Scene:
    """Fewer discussions at another pace, with fewer names used, and with some left unanswered."""
    share, naming = chance.uniform(0.2, 0.8), chance.random()
    kept: set[str] = set()
    for posts in scene.discussions().values():
        if chance.random() < share:
            kept.update(post.ts for post in (posts[:1] if chance.random() < 0.12 else posts))
    names = {post.author_name.lower() for post in scene.talk}
    talk = [post for post in scene.talk if post.ts in kept]
    talk = [post if chance.random() < naming else _unaddressed(post, names) for post in talk]
    return replace(scene, talk=_repaced(talk, chance))


def _unaddressed(post: Post, names: Container[str]) -> Post:
    opening = _OPENING_NAME.match(post.text)
    if not opening or not (post.text[0] == "@" or opening[1].lower() in names):
        return post
    prose = post.prose if post.text[0] == "@" else post.prose[opening.end() :]
    return post._replace(text=post.text[opening.end() :], prose=prose, mentions=post.mentions[1:])


def _repaced(talk: list[Post], chance: random.Random) -> list[Post]:
    """A fast channel is slowed down and a slow one sped up. Clocks that show only minutes get seconds."""
    if not talk:
        return talk
    is_fast = talk[-1].time - talk[0].time < 300 * len(talk)
    pace = 2 ** chance.uniform(-0.5, 3) if is_fast else 2 ** chance.uniform(-3, 0.5)
    times = sorted(post.time + chance.uniform(0, 60) * (post.time % 60 < 1) for post in talk)
    return [post._replace(time=time * pace) for post, time in zip(talk, times, strict=True)]


def _as_a_team(scene: Scene, chance: random.Random) -> Scene:
    """The same few people hold all the discussions, hours apart or two at once.

    In public communities a new subject mostly comes as a question from a new face. At work it does not.
    """
    team = range(chance.randint(4, 24))
    usual_gap, overlapping = HOUR * 2 ** chance.uniform(-1, 5), chance.uniform(0, 0.6)
    # One that began before the scene would teach that replies open discussions.
    discussions = [(label, posts) for label, posts in scene.discussions().items() if posts[0].ts in scene.taught]
    chance.shuffle(discussions)
    talk: list[Post] = []
    previous: list[Post] = []
    labels: dict[str, str] = {}
    for label, posts in discussions:
        part = _excerpt(_recast(posts, team, chance), chance)
        # Nobody raises two subjects at once, and a bare "looking" in the midst of one raises none.
        can_overlap = previous and previous[0].author != part[0].author and _can_open(part[0])
        if chance.random() < 0.25:
            part[:1] = _typed_in_parts(part[0], chance)
        if can_overlap and chance.random() < overlapping:
            start = chance.choice(previous[:4]).time + chance.expovariate(1 / 240)
        else:
            start = (previous[0].time if previous else 0) + 600 + chance.expovariate(1 / usual_gap)
        times = accumulate(_pauses(part, chance), initial=start)
        previous = [post._replace(time=time) for post, time in zip(part, times, strict=True)]
        talk += previous
        labels |= {post.ts: label for post in part}
    return Scene(sorted(talk, key=lambda post: post.time), labels, frozenset(labels))


def _typed_in_parts(post: Post, chance: random.Random) -> list[Post]:
    """A message sent a sentence at a time."""
    sentences = _SENTENCE_END.split(post.prose, maxsplit=chance.randint(1, 3))
    bare = post._replace(mentions=(), links=(), code="")
    parts = [bare._replace(ts=f"{post.ts} {index}", text=text, prose=text) for index, text in enumerate(sentences)]
    return parts if len(parts) > 1 else [post]


def _recast(posts: list[Post], team: range, chance: random.Random) -> list[Post]:
    """Gives each part to a member of the team, some of whom talk far more. Opening names become mentions, or go."""
    members = sorted(team, key=lambda member: chance.expovariate(1 / (member + 1)))
    authors = dict.fromkeys(post.author for post in posts)
    cast = {author: f"member {members[index % len(members)]}" for index, author in enumerate(authors)}
    by_name, naming, recast = {post.author_name.lower(): post.author for post in posts}, chance.random(), []
    for post in posts:
        bare, mentions = _unaddressed(post, by_name), post.mentions
        if bare is not post and (opening := _OPENING_NAME.match(post.text)):
            is_named = chance.random() < naming
            mentions = (mentions or (by_name.get(opening[1].lower(), ""),)) if is_named else bare.mentions
            bare = bare._replace(text=f"@ {bare.text}") if is_named else bare
        mentions = tuple(cast.get(person, person) for person in mentions)
        recast.append(bare._replace(author=cast[post.author], author_name="", mentions=mentions))
    return recast


def _can_open(post: Post) -> bool:
    return len(post.prose) > 50 and not post.mentions


def _excerpt(posts: list[Post], chance: random.Random) -> list[Post]:
    """Some discussions get no reply, and some open with a plain statement from further in."""
    statements = [index for index, post in enumerate(posts) if _can_open(post)]
    start = chance.choice(statements) if statements and chance.random() < 0.25 else 0
    return posts[start : start + (1 if chance.random() < 0.25 else chance.randint(2, 16))]


def _pauses(posts: list[Post], chance: random.Random) -> list[float]:
    """The seconds between messages. Most slow discussions are sped up to the pace of colleagues at their desks."""
    pauses = [later.time - earlier.time for earlier, later in pairwise(posts)]
    power, pace = 1 if chance.random() < 0.3 else 0.5, 2 ** chance.uniform(-0.5, 1.5)
    pauses = [pace * 60 * ((pause + chance.uniform(2, 30)) / 60) ** (power if pause > 60 else 1) for pause in pauses]
    if pauses and posts[1].author != posts[0].author and chance.random() < 0.15:
        pauses[0] += HOUR * 2 ** chance.uniform(-2, 4)  # nobody was around to answer
    return pauses


def _with_threads(scene: Scene, chance: random.Random) -> Scene:
    """Most discussions become threads, as in real use, where some people still answer in the channel."""
    share, heads = chance.uniform(0.1, 1), {}
    for posts in scene.discussions().values():
        is_threaded = chance.random() < share
        at = _head(posts, chance) if is_threaded else 0
        unthreading = {author for author in sorted({post.author for post in posts}) if chance.random() < 0.08}
        # The longer the pause, the fewer answer in the channel: a quarter after four hours, 4% after a day.
        # Those who do, tend to say whom they answer.
        patience = HOUR / (1 - chance.random())
        for previous, post in pairwise(posts[at:]):
            is_late = post.time - previous.time > patience * (8 if post.mentions else 1)
            is_threaded |= is_late
            if is_late or (is_threaded and post.author not in unthreading):
                heads[post.ts] = posts[at].ts
    return replace(scene, talk=[post._replace(thread=heads.get(post.ts)) for post in scene.talk])


def _head(posts: list[Post], chance: random.Random) -> int:
    """A thread hangs on any of the messages that the question was typed in, and now and then on an answer."""
    typed = next((index for index, post in enumerate(posts) if post.author != posts[0].author), 1)
    return chance.randrange(min(len(posts), 5) if chance.random() < 0.2 else typed)


def _foreign(scene: Scene) -> Scene:
    # Many scripts have no capitals.
    talk = [post._replace(prose=post.prose.lower()) for post in scene.talk]
    return replace(scene, talk=talk, is_foreign=True)
