"""Stretches of labelled chat, and the altered copies that make one model fit many workspaces."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.model import Post

_OPENING_NAME = re.compile(r"@?([^\s:,]+)[:,]? *")
# People answer in the channel while the talk is fresh; later they use the thread.
FRESH_SECONDS = 3 * 3600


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
    """The scene as it is, quieter, with threads showing, and sometimes in another language."""
    yield scene
    quiet = _quieter(scene, chance)
    yield _foreign(quiet) if chance.random() < 0.15 else quiet
    threaded = _with_threads(chance.choice([scene, _quieter(scene, chance)]), chance)
    yield _foreign(threaded) if chance.random() < 0.15 else threaded
    if chance.random() < 0.15:
        yield _foreign(scene)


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


def _unaddressed(post: Post, names: set[str]) -> Post:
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


def _with_threads(scene: Scene, chance: random.Random) -> Scene:
    """Most discussions become threads, as in real use, where some people still answer in the channel."""
    share, heads = chance.uniform(0.3, 1), {}
    for posts in scene.discussions().values():
        is_threaded = chance.random() < share
        at = _head(posts, chance) if is_threaded else 0
        unthreading = {author for author in sorted({post.author for post in posts}) if chance.random() < 0.08}
        for previous, post in zip(posts[at:], posts[at + 1 :], strict=False):
            is_threaded |= post.time - previous.time > FRESH_SECONDS
            if is_threaded and (post.author not in unthreading or post.time - previous.time > FRESH_SECONDS):
                heads[post.ts] = posts[at].ts
    return replace(scene, talk=[post._replace(thread=heads.get(post.ts)) for post in scene.talk])


def _head(posts: list[Post], chance: random.Random) -> int:
    """A thread hangs on any of the messages that the question was typed in, and now and then on an answer."""
    typed = next((index for index, post in enumerate(posts) if post.author != posts[0].author), 1)
    return chance.randrange(min(len(posts), 5) if chance.random() < 0.08 else typed)


def _foreign(scene: Scene) -> Scene:
    # Many scripts have no capitals.
    talk = [post._replace(prose=post.prose.lower()) for post in scene.talk]
    return replace(scene, talk=talk, is_foreign=True)
