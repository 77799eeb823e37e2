"""Weighs a topic's terms: a heavy one runs through its discussions and is rare elsewhere."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress
from typing import NamedTuple

from analysis.labels.reading import Discussion, Elsewhere
from analysis.labels.spelling import usual_spelling
from analysis.labels.spread import Spread
from analysis.languages.english import is_adverb, noun_odds
from analysis.languages.forms import origin
from analysis.languages.frequencies import frequency
from analysis.languages.stop_words import is_vague

# General use of the language counts as this many terms of background, so it decides when there is little other talk.
GENERAL_USE_TERMS = 4_000
WORDS_FOR_EACH_TERM = 3
# Jargon is rare in general use but not at work, so nothing is expected less often than this Zipf frequency.
RAREST_EXPECTED = 4.0
# Beyond this, being rarer elsewhere does not make a word a better name.
GREATEST_LIFT = 15
# Everyday words name less: weight falls by this share for each Zipf step above that of "menu", down to `VAGUE`.
EVERYDAY_FREQUENCY = 4.5
EVERYDAY_DISCOUNT = 0.35
VAGUE = 0.2
NOT_A_NOUN = 0.7
SHORTLIST = 60


class Term(NamedTuple):
    spelling: str
    language: str
    frequency: float  # in general use, on the Zipf scale
    lift: float  # how many times commoner it is here than elsewhere
    weight: float


def weigh_terms(spread: Spread, elsewhere: Elsewhere, names: frozenset[str]) -> dict[str, Term]:
    """The weightiest terms that are not `names`, heaviest first."""
    scale = (elsewhere.size + GENERAL_USE_TERMS) / max(1, spread.messages.total())

    def lift(term: str, zipf: float) -> float:
        expected = GENERAL_USE_TERMS * WORDS_FOR_EACH_TERM * 10 ** (max(zipf, RAREST_EXPECTED) - 9)
        return scale * spread.messages[term] / (elsewhere.holders(term).bit_count() + expected)

    def weight(term: str, lift: float) -> float:
        return spread.of(term) * math.log1p(min(lift, GREATEST_LIFT) / 2)

    # General frequencies are listed by spelling, which is only worth finding for the likely terms.
    likely = sorted((-weight(term, lift(term, 0)), term) for term in spread.messages if term not in names)
    weighed = {}
    for term, (spelling, language) in _spellings(spread.discussions, (term for _, term in likely[:SHORTLIST])).items():
        zipf = frequency(spelling, language)
        if zipf < RAREST_EXPECTED and spelling[1:].islower():  # jargon: others may have troubled to type "GraphQL"
            spelling = usual_spelling(Counter([spelling]) + Counter(elsewhere.capitals.get(spelling.lower(), {})))
        times = lift(term, zipf)
        power = _naming_power(spelling, language, zipf)
        weighed[term] = Term(spelling, language, zipf, times, weight(term, times) * power)
    return dict(sorted(weighed.items(), key=lambda item: (-item[1].weight, item[0])))


def _naming_power(word: str, language: str, zipf: float) -> float:
    is_plain_english = language == "en" and word.islower()
    if is_vague(word) or (is_plain_english and is_adverb(word)):
        return VAGUE
    power = max(VAGUE, 1 - EVERYDAY_DISCOUNT * max(0, zipf - EVERYDAY_FREQUENCY))
    return power * NOT_A_NOUN if is_plain_english and noun_odds(word) < 1 else power


def _spellings(discussions: Sequence[Discussion], terms: Iterable[str]) -> dict[str, tuple[str, str]]:
    """How each term is usually typed, and that word's language."""
    is_wanted = frozenset(terms).__contains__
    by_language: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for each in chain.from_iterable(discussions):
        by_language[each.language] += compress(zip(each.forms, each.written, strict=True), map(is_wanted, each.forms))
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    languages = {}
    for language, pairs in sorted(by_language.items(), key=lambda item: len(item[1])):  # the main one has the last word
        for (term, word), count in Counter(pairs).items():
            uses[term][word] = uses[term].get(word, 0) + count
            languages[term] = language
    spellings = {term: usual_spelling(words) for term, words in uses.items()}
    return {term: (word, origin(word.lower(), languages[term])) for term, word in spellings.items()}
