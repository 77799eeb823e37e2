"""Prepares messages for labelling, keeping each word's spelling beside the form under which it is counted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain, compress
from operator import and_
from typing import NamedTuple

from analysis.languages.detection import detect
from analysis.languages.forms import counted_form_in
from analysis.model import Post, Talk
from analysis.words import normalised, written_words

# A message has shown its subject by now; the cap bounds the cost of an essay or a pasted log.
MOST_CHARACTERS = 1_000

_MAY_HOLD_ADDRESS = re.compile(r"[./@=\\][A-Za-z0-9]")
_ADDRESS = re.compile(
    r"""(?<![!-~])(?=[!-~]*?(?:
        \.(?:com|org|net|io|co|edu|gov|dev|app|ly)\b | www\. | \w@\w | \w\.\w+/ | /[\w.-]+/ | [?&]\w+= | \w\\\w
    ))[!-~]+""",
    re.VERBOSE | re.ASCII,
)
_LAST_WORD = re.compile(r"\w{1,40}$")


class Reading(NamedTuple):
    post: Post
    text: str
    language: str
    written: list[str]  # the words as they were typed
    lowered: list[str]
    forms: list[str]  # the term of each, or ""
    terms: frozenset[str]


Discussion = list[Reading]
PostKey = tuple[str, str]


def read_talks(talks: Sequence[Talk], known: Mapping[PostKey, Reading]) -> list[Discussion]:
    """What people said in each talk in which they said anything."""
    read = ([known.get(_key(post)) or _read(post) for post in talk if post.is_talk] for talk in talks)
    return list(filter(None, read))


def _read(post: Post) -> Reading:
    text = normalised(post.prose[:MOST_CHARACTERS])
    if len(post.prose) > MOST_CHARACTERS:
        text = _LAST_WORD.sub("", text)  # it may have been cut in two
    if _MAY_HOLD_ADDRESS.search(text):
        text = _ADDRESS.sub("|", text)
    written = written_words(text)
    lowered = list(map(str.lower, written))
    language = detect(lowered)
    forms = list(map(counted_form_in(language), lowered))
    return Reading(post, text, language, written, lowered, forms, frozenset(filter(None, forms)))


def holders(messages: Iterable[Iterable[str]]) -> dict[str, int]:
    """For each term, a number whose nth bit says whether the nth message holds it."""
    found: dict[str, int] = defaultdict(int)
    for index, terms in enumerate(messages):
        bit = 1 << index
        for term in terms:
            found[term] |= bit
    return dict(found)


class Background:
    """How the whole audience talks, to measure a topic against."""

    def __init__(self, talks: Sequence[Talk]) -> None:
        spoken = [(index, post) for index, talk in enumerate(talks) for post in talk if post.is_talk]
        self._talks = {_key(post): index for index, post in spoken}
        self.readings = {_key(post): _read(post) for _, post in spoken}
        self.holders = holders(reading.terms for reading in self.readings.values())
        self._places = {key: index for index, key in enumerate(self.readings)}
        self._size = sum(len(reading.terms) for reading in self.readings.values())
        self._capitals: dict[str, dict[str, int]] = defaultdict(dict)
        for word, count in Counter(chain.from_iterable(each.written for each in self.readings.values())).items():
            self._capitals[word.lower()][word] = count

    def talks_holding(self, terms: frozenset[str]) -> list[int]:
        bits = reduce(and_, (self.holders.get(term, 0) for term in terms)) if terms else 0
        return list(compress(self._talks.values(), map("1".__eq__, reversed(f"{bits:b}"))))

    def apart_from(self, discussions: Sequence[Discussion]) -> "Elsewhere":
        own = {_key(reading.post) for discussion in discussions for reading in discussion} & self._places.keys()
        messages = (1 << len(self._places)) - 1 - sum(1 << self._places[key] for key in own)
        return Elsewhere(
            self.holders, self._capitals, messages, self._size - sum(len(self.readings[key].terms) for key in own)
        )


class Elsewhere(NamedTuple):
    """The background without one topic's own messages."""

    all_holders: Mapping[str, int]
    capitals: Mapping[str, Mapping[str, int]]  # how often each lower-case word is typed in each way
    messages: int  # a bit for each
    size: int  # in terms

    def holders(self, term: str) -> int:
        return self.all_holders.get(term, 0) & self.messages


def _key(post: Post) -> PostKey:
    return post.channel, post.ts
