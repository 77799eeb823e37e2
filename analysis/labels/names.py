"""Tells people's names from subjects. A colleague called Ruby must not hide a topic about the language."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from analysis.labels.reading import Discussion, Reading
from analysis.languages.english import is_common_noun

# A word that so many discussions use without its bearer, or that its bearer uses so often, is a subject.
DISCUSSIONS_WITHOUT_BEARER = 3
USES_BY_BEARER = 2
# People go by names that no profile holds. A word is one if this share of the messages that use it treat it so.
TREATED_AS_A_PERSON = 0.25

# What follows these in a display name is a company, a pronoun or a status.
_AFTERTHOUGHT = re.compile(r"[(\[|,/（【]| [-–—@]| at ")
_PART = re.compile(r"[^\W_]{2,}")
_GREETINGS = frozenset({"hi", "hey", "hello", "thanks", "thx", "welcome", "congrats", "congratulations", "cc", "dear"})
_HONORIFICS = frozenset({"さん", "さま", "くん", "ちゃん", "氏", "先生"})
_SPEAKING = frozenset({"said", "mentioned", "suggested", "asked", "wrote", "told", "pointed", "thinks", "who"})
_PRONOUNS = frozenset({"he", "him", "his", "she", "her"})
_CUES = _GREETINGS | _HONORIFICS | _SPEAKING | _PRONOUNS


class _Use(NamedTuple):
    """One message's use of a word from somebody's name."""

    discussion: int
    is_ordinary: bool  # "the price", where a colleague is called Price
    is_by_bearer: bool
    is_bearer_absent: bool


class NameBook:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._bearers: dict[str, set[str]] = defaultdict(set)
        for person, name in names.items():
            for part in _PART.findall(_AFTERTHOUGHT.split(name.lower(), maxsplit=1)[0]):
                self._bearers[part].add(person)

    def terms_in(self, discussions: Sequence[Discussion], messages: Mapping[str, int]) -> frozenset[str]:
        """The terms that are somebody's name in these discussions. `messages` counts each term's messages."""
        cued: dict[str, float] = defaultdict(float)
        for reading in chain.from_iterable(discussions):
            for term, sureness in _treated_as_people(reading).items():
                cued[term] += sureness
        addressed = [term for term, count in cued.items() if count >= max(1, TREATED_AS_A_PERSON * messages[term])]
        listed = [term for term, uses in self._uses(discussions).items() if _is_a_name(uses, len(discussions))]
        return frozenset(addressed + listed)

    def _uses(self, discussions: Sequence[Discussion]) -> dict[str, list[_Use]]:
        uses = defaultdict(list)
        for index, discussion in enumerate(discussions):
            present = {person for each in discussion for person in (each.post.author, *each.post.mentions)}
            for reading in discussion:
                for word in self._bearers.keys() & reading.lowered:
                    place, bearers = reading.lowered.index(word), self._bearers[word]
                    is_ordinary = reading.written[place] == word and is_common_noun(word)
                    use = _Use(index, is_ordinary, reading.post.author in bearers, present.isdisjoint(bearers))
                    uses[reading.forms[place]].append(use)
        uses.pop("", None)
        return uses


def _is_a_name(uses: Sequence[_Use], discussions: int) -> bool:
    without_bearer = {use.discussion for use in uses if use.is_bearer_absent}
    return (
        sum(use.is_ordinary for use in uses) * 2 < len(uses)
        and sum(use.is_by_bearer for use in uses) < USES_BY_BEARER
        and len(without_bearer) < max(DISCUSSIONS_WITHOUT_BEARER, discussions / 3)
    )


def _treated_as_people(reading: Reading) -> dict[str, float]:
    """Terms that are greeted, honoured or quoted here, or that a "he" or "she" seems to mean."""
    if _CUES.isdisjoint(reading.lowered):
        return {}
    found, last_capitalised = {}, ""
    padded = ["", *reading.lowered, ""]
    for index, (word, term) in enumerate(zip(reading.written, reading.forms, strict=True)):
        before, after = padded[index], padded[index + 2]
        is_capitalised = bool(term) and (word.istitle() or (len(word) == 2 and word.isupper()))  # initials too
        is_greeted = (
            is_capitalised
            and (before in _GREETINGS or padded[index - 1] == "thank")
            and not _begins_a_sentence(word, reading.text)
        )
        if is_greeted or (term and after in _HONORIFICS) or (is_capitalised and after in _SPEAKING):
            found[term] = 1.0
        elif word in _PRONOUNS and last_capitalised:
            found.setdefault(last_capitalised, 0.5)
        last_capitalised = term if is_capitalised else last_capitalised
    return found


def _begins_a_sentence(word: str, text: str) -> bool:
    """As in "Thanks! Postgres is back", but not "Thanks, Dana"."""
    return text.partition(word)[0].rstrip(" ").endswith((".", "!", "?", ":", "\n"))
