"""Finds the stretches of a message that could serve as a title."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from analysis.labels.reading import Reading
from analysis.languages.english import noun_odds, noun_phrase_odds
from analysis.languages.forms import is_unspaced
from analysis.languages.stop_words import is_vague

MOST_WORDS = 4

# What each flaw leaves of a phrase's fitness, set by reading titles.
CUT_SHORT = 0.4  # the name goes on: "Google Calendar" of "Google Calendar sync"
BEGUN_LATE = 0.8
VAGUE = 0.25
LINKED = 0.6
CODE = 0.1

# The one small word that may stand inside a title: "philosophy of mind", "base de datos".
_LINKS = {
    "en": {"of", "and", "for", "in", "vs"},
    "ja": {"の"},
    "zh": {"的"},
    "es": {"de", "del"},
    "ca": {"de", "del"},
    "fr": {"de", "du", "des"},
    "it": {"di", "del", "della"},
    "pt": {"de", "do", "da"},
}
# A title does not begin or end inside "end-user", "Node.js" or 再起動.
_JOINERS = frozenset({"-", ".", "_", "・", "&", "::"})
_PREFIXES, _SUFFIXES = frozenset("再非未不無"), frozenset("性化者型式版率器書会語")
_APOSTROPHES = ("'", "’")
_LOOKS_LIKE_CODE = re.compile(r"_|::|\.(?!js\b)[A-Za-z]")


class Phrase(NamedTuple):
    text: str
    terms: tuple[str, ...]  # a word that has none stands for itself
    fitness: float  # from 0 to 1: how well it would read as a title


def phrases_around(reading: Reading, anchors: frozenset[str]) -> Iterator[Phrase]:
    """Every phrase of the message that holds one of the terms in `anchors`."""
    layout = _Layout(reading)
    places = [index for index, form in enumerate(reading.forms) if form in anchors]
    spans = dict.fromkeys(span for place in places for span in layout.spans_over(place))
    return (layout.phrase(first, last) for first, last in spans)


class _Layout:
    """How a message's words sit beside each other. Gap n lies just before word n."""

    def __init__(self, reading: Reading) -> None:
        self._text, self._words, self._forms = reading.text, reading.written, reading.forms
        self._language = reading.language
        self._links = _LINKS.get(reading.language, set())
        self._gaps, self._ends = [], [0]
        for word in self._words:
            start = self._text.find(word, self._ends[-1])
            self._gaps.append(self._text[self._ends[-1] : start])
            self._ends.append(start + len(word))
        self._gaps[0] = "\n"
        self._gaps.append("\n")

    def spans_over(self, place: int) -> list[tuple[int, int]]:
        low = high = place
        while place - low < MOST_WORDS - 1 and self._flows(low) and self._may_be_inside(low - 1):
            low -= 1
        while high - place < MOST_WORDS - 1 and self._flows(high + 1) and self._may_be_inside(high + 1):
            high += 1
        firsts = [index for index in range(low, place + 1) if self._is_content(index) and not self._is_joined(index)]
        lasts = [
            index for index in range(place, high + 1) if self._is_content(index) and not self._is_joined(index + 1)
        ]
        return [(first, last) for first in firsts for last in lasts if last - first < MOST_WORDS]

    def phrase(self, first: int, last: int) -> Phrase:
        words = self._words
        text = self._text[self._ends[first + 1] - len(words[first]) : self._ends[last + 1]]
        inside = [index for index in range(first, last + 1) if self._is_content(index)]
        fitness = self._grammar(first, last) * LINKED ** (last + 1 - first - len(inside))
        for is_flawed, left in (
            (self._could_go_on(last + 1), CUT_SHORT),
            (self._flows(first) and self._is_content(first - 1), BEGUN_LATE),
            (self._is_second_of_a_pair(first), CUT_SHORT),
            (is_vague(words[first]) or is_vague(words[last]), VAGUE),
            (_LOOKS_LIKE_CODE.search(text), CODE),
        ):
            if is_flawed:
                fitness *= left
        return Phrase(text, tuple(self._forms[index] or words[index].lower() for index in inside), fitness)

    def _grammar(self, first: int, last: int) -> float:
        words = self._words
        if self._language != "en":
            return 1.0
        before = words[first - 1].lower() if self._gaps[first] == " " else ""
        after = words[last + 1].lower() if self._gaps[last + 1] == " " else ""
        return noun_phrase_odds(before, words[first], words[last], after)

    def _could_go_on(self, index: int) -> bool:
        if not (self._flows(index) and self._is_content(index)):
            return False
        return self._language != "en" or noun_odds(self._words[index].lower()) == 1

    def _is_second_of_a_pair(self, index: int) -> bool:
        """Such as "drop" in "drag and drop"."""
        return self._flows(index) and self._words[index - 1] in ("and", "n") and self._is_content(index - 2)

    def _is_joined(self, gap: int) -> bool:
        if self._gaps[gap]:
            is_pair = self._gaps[gap] == "/" and self._words[gap - 1].isupper() and self._words[gap].isupper()  # CI/CD
            return is_pair or self._gaps[gap] in _JOINERS
        return self._words[gap - 1] in _PREFIXES or self._words[gap] in _SUFFIXES

    def _flows(self, gap: int) -> bool:
        if self._gaps[gap] == " & ":
            return True
        if self._gaps[gap] == " ":  # between words that need none, a space is a pause
            return not (is_unspaced(self._words[gap - 1]) and is_unspaced(self._words[gap]))
        return not self._gaps[gap] or self._is_joined(gap)

    def _is_content(self, index: int) -> bool:
        if self._gaps[index] in _APOSTROPHES and len(self._words[index]) < 3:
            return False
        word = self._words[index]
        is_letter_name = len(word) == 1 and "B" <= word <= "Z" and word != "I"  # R, C
        if self._forms[index] or is_letter_name or self._is_joined(index) or self._is_joined(index + 1):
            return True
        return self._is_inside_a_name(index)

    def _is_inside_a_name(self, index: int) -> bool:
        """Such as "Working" in "Design Working Group"."""
        if not (self._words[index].istitle() and self._gaps[index] == self._gaps[index + 1] == " "):
            return False
        return all(self._forms[beside] and self._words[beside][0].isupper() for beside in (index - 1, index + 1))

    def _may_be_inside(self, index: int) -> bool:
        return self._is_content(index) or self._words[index] in self._links
