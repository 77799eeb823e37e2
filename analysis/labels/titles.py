"""Chooses the phrase that best names a topic."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from analysis.labels.phrases import phrases_around
from analysis.labels.spelling import usual_spelling
from analysis.labels.spread import Spread
from analysis.labels.weighing import EVERYDAY_FREQUENCY, Term

# These were set by reading titles, on English and Japanese workspaces.
ANCHORS = 3  # a title holds one of the topic's weightiest terms
ANCHORS_IN_ONE_THREAD = 5  # which may have wandered from its subject
ONE_THREAD = 0.75  # of the say in a topic
OPENING_WEIGHT = 2.5  # a phrase in the message that opens a discussion counts as this many
# By number of terms. A lone word seldom says enough, and a long phrase is seldom true of every discussion.
LENGTH_APPEAL = (0, 0.45, 1.0, 0.92, 0.72)
LONE_EVERYDAY_WORD = 0.4  # "Postgres" can stand alone better than "Rows" can
# A title's score grows in step with the number of discussions that hold all its terms, and by these powers with:
WEIGHT_POWER = 2.0  # the weight of those terms
COVERAGE_POWER = 1.0  # their filling the talk
USE_POWER = 0.25  # its being said in just those words
SPEAKERS_POWER = 0.5  # by several people, since one person's turn of phrase is not yet a name
FITNESS_POWER = 0.5  # its reading well
ENOUGH_SPEAKERS = 6  # in a crowd, everyone has used the commonest lone word
OPENING_APPEAL = 1.0  # for the words in which the subject was raised, above all when the topic is one long thread
PLURAL_APPEAL = 8  # "Blog posts" heads a list better than "Blog post"
# An unlisted word this short ("npm"), or before a hyphen ("git-lfs"), is a name that has no capital.
LONGEST_COMMAND = 4

_PLAIN_WORD = re.compile(r"(?<![-._A-Za-z0-9])[A-Za-z][A-Za-z0-9]+(?![-._A-Za-z0-9])")
_FIRST_WORD = re.compile(r"[^\W\d_\u3000-\U0010ffff]+(?=[ -]|$)")
_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]+")  # css, pdf

_Key = tuple[str, ...]


class Title(NamedTuple):
    text: str
    terms: frozenset[str]


@dataclass
class _Candidate:
    """One phrase in all its spellings. Each use adds its fitness."""

    spellings: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    mentions: dict[int, float] = field(default_factory=lambda: defaultdict(float))  # by discussion
    speakers: set[str] = field(default_factory=set)
    uses: int = 0
    opened: float = 0  # the share of the topic whose opening messages use it


def best_titles(spread: Spread, terms: Mapping[str, Term], names: frozenset[str]) -> list[Title]:
    """The best and the runner-up. Empty when the topic has no terms."""
    anchors = islice(terms, ANCHORS_IN_ONE_THREAD if max(spread.says, default=0) > ONE_THREAD else ANCHORS)
    candidates = _candidates(spread, frozenset(anchors))
    allowed = (key for key in candidates if names.isdisjoint(key) and len(set(key)) == len(key))
    best = nlargest(2, allowed, key=lambda key: _score(key, candidates[key], spread, terms))
    titles = [Title(_capitalised(_spelling(candidates[key]), terms), frozenset(key)) for key in best]
    # Terms that occur only inside long identifiers make no phrase.
    return titles or [Title(term.spelling, frozenset([key])) for key, term in islice(terms.items(), 1)]


def _candidates(spread: Spread, anchors: frozenset[str]) -> dict[_Key, _Candidate]:
    candidates: dict[_Key, _Candidate] = defaultdict(_Candidate)
    for index, discussion in enumerate(spread.discussions):
        for position, reading in enumerate(discussion):
            if anchors.isdisjoint(reading.terms):
                continue
            is_opening = position == spread.openings[index]
            # Each phrase counts once in a message, at its best.
            phrases = sorted(phrases_around(reading, anchors), key=lambda phrase: phrase.fitness)
            for key, phrase in {phrase.terms: phrase for phrase in phrases}.items():
                candidate = candidates[key]
                candidate.spellings[phrase.text] += phrase.fitness
                candidate.mentions[index] += phrase.fitness * (OPENING_WEIGHT if is_opening else 1)
                candidate.speakers.add(reading.post.author)
                candidate.uses += 1
                candidate.opened += phrase.fitness * spread.says[index] * is_opening
    return candidates


def _score(key: _Key, candidate: _Candidate, spread: Spread, terms: Mapping[str, Term]) -> float:
    weighed = [terms[term] for term in key if term in terms]
    use = sum(spread.share(index, mentions) for index, mentions in candidate.mentions.items())
    fitness = sum(candidate.spellings.values()) / candidate.uses
    shares = spread.of_all(key)
    score: float = (
        len(shares)
        * sum(term.weight for term in weighed) ** WEIGHT_POWER
        * sum(shares) ** COVERAGE_POWER
        * use**USE_POWER
        * min(len(candidate.speakers), ENOUGH_SPEAKERS) ** SPEAKERS_POWER
        * fitness**FITNESS_POWER
    )
    # The 3 of "GPT-3" adds no length, but the R of "R contributors" does.
    length = sum(word in spread.shares or (len(word) == 1 and word.isalpha()) for word in key)
    if length > 1:
        score *= 1 + OPENING_APPEAL * candidate.opened**2
    elif weighed[0].frequency > EVERYDAY_FREQUENCY:
        score *= LONE_EVERYDAY_WORD
    return score * LENGTH_APPEAL[length]


def _spelling(candidate: _Candidate) -> str:
    is_about_several = len(candidate.mentions) > 1
    plurals = {text.lower() + "s" for text in candidate.spellings if is_about_several and text.split()[-1].islower()}
    uses = candidate.spellings.items()
    return usual_spelling({text: count * (PLURAL_APPEAL if text.lower() in plurals else 1) for text, count in uses})


def _capitalised(phrase: str, terms: Mapping[str, Term]) -> str:
    """Each word takes the capitals that it usually has, and an ordinary first word gains one."""
    by_word = {term.spelling.lower(): term for term in terms.values()}

    def respelled(match: re.Match[str]) -> str:
        usual = by_word[match[0].lower()].spelling if match[0].lower() in by_word else match[0]
        return match[0] if usual.islower() and match[0].istitle() else usual

    title = _PLAIN_WORD.sub(respelled, phrase)
    first = _FIRST_WORD.match(title)
    if not first or not first[0].islower():
        return title
    is_listed = first[0] not in by_word or by_word[first[0]].frequency > 0
    is_command = not is_listed and (len(first[0]) <= LONGEST_COMMAND or title.startswith(first[0] + "-"))
    if is_command:
        return title
    return (first[0].upper() if _CONSONANTS.fullmatch(first[0]) else first[0].capitalize()) + title[first.end() :]
