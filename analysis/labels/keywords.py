"""Chooses keywords that are weighty and that belong together."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain

from analysis.labels.reading import Elsewhere, holders
from analysis.labels.spread import Spread
from analysis.labels.weighing import Term
from analysis.languages.english import is_adverb
from analysis.languages.stop_words import is_vague

KEYWORDS = 12
# In one list of topics, a word that a topic just above shows falls back this many places: it tells them apart less.
SETBACK = 14
# The weightiest terms lead whatever their company. With the next few they set the theme that the rest must fit.
LEADING = 2
THEME = 8
# A bond between two words is about 0.2. These, on the same scale, were swept on two workspaces and checked by reading.
WEIGHT_MERIT = 0.25
LIFT_MERIT = 0.05
FULL_LIFT = 8
WEAKNESS = 0.15
MET_ELSEWHERE = 0.05
# For closeness in meaning, beyond the cosine that chance gives. A few messages cannot show that parsers have grammars.
KINSHIP = 0.45
CHANCE_COSINE = 0.05
# Words less typical of the topic than this come last. It leaves a margin over 2, as lifts come from samples.
LEAST_LIFT = 3
# A word met on this many separate occasions is half trusted to keep the same company in future.
HALF_TRUSTED = 5


def rank_keywords(spread: Spread, terms: Mapping[str, Term], elsewhere: Elsewhere) -> tuple[str, ...]:
    """Best first. Each after the leading ones is the term that best fits those before it."""
    from analysis.embedding import unit, word_sums  # slow to load, and most answers show only titles

    company = _Company(spread, elsewhere, frozenset(terms))
    heaviest = max((term.weight for term in terms.values()), default=0)
    merits = {key: _merit(term, heaviest, spread.messages[key]) for key, term in terms.items()}
    english = [key for key, term in terms.items() if term.language == "en"]
    meanings = unit(word_sums([terms[key].spelling.lower() for key in english]))
    bonds = dict.fromkeys(terms, 0.0)
    chosen: list[str] = []

    def fit(key: str) -> float:
        return merits[key] + bonds[key] / len(chosen)

    while bonds and len(chosen) < THEME:
        best = next(iter(bonds)) if len(chosen) < LEADING else max(bonds, key=fit)
        chosen.append(best)
        del bonds[best]
        if best in english:
            for key, cosine in zip(english, (meanings @ meanings[english.index(best)]).tolist(), strict=True):
                if key in bonds:
                    bonds[key] += KINSHIP * (cosine - CHANCE_COSINE)
        for key in company.met_by(best, bonds):
            bonds[key] += company.bond(best, key)
    rest = sorted(bonds, key=fit, reverse=True)
    # Spare words stand in for repeated ones, so a weak word is no spare.
    spares = (key for key in rest[KEYWORDS - THEME :] if merits[key] > 0)
    ranked = (terms[key].spelling for key in (*chosen, *rest[: KEYWORDS - THEME], *spares))
    return _without_plurals(ranked)[: KEYWORDS + SETBACK]


def _without_plurals(spellings: Iterable[str]) -> tuple[str, ...]:
    """Stemmers leave "PDFs" and "IDs" alone, and two languages may stem one word differently."""
    kept: dict[str, str] = {}
    for spelling in spellings:
        kept.setdefault(spelling.lower().removesuffix("s"), spelling)
    return tuple(kept.values())


def choose_keywords(ranked: Sequence[str], shown: Container[str]) -> tuple[str, ...]:
    """`shown` holds the keywords of the topics just above, in lower case."""

    def place(index: int) -> float:
        return index + SETBACK + 0.5 if index >= LEADING and ranked[index].lower() in shown else index

    return tuple(ranked[index] for index in sorted(range(len(ranked)), key=place)[:KEYWORDS])


def _merit(term: Term, heaviest: float, messages: int) -> float:
    is_named_in_passing = term.spelling.istitle() and messages <= 2
    merit = WEIGHT_MERIT * term.weight / heaviest + LIFT_MERIT * math.log(min(term.lift, FULL_LIFT))
    is_weak = is_named_in_passing or is_vague(term.spelling) or is_adverb(term.spelling)
    return merit - WEAKNESS * is_weak - (term.lift < LEAST_LIFT)


class _Company:
    """Which messages, of the topic and of the rest of the talk, hold each term: a bit for each message."""

    def __init__(self, spread: Spread, elsewhere: Elsewhere, terms: frozenset[str]) -> None:
        readings = list(chain.from_iterable(spread.discussions))
        inside = holders(reading.terms & terms for reading in readings)
        outside = {term: elsewhere.holders(term) for term in terms}
        self._own_messages = len(readings)
        self._size = len(readings) + elsewhere.messages.bit_count()
        self._holders = {term: outside[term] << len(readings) | inside[term] for term in terms}
        self._counts = {term: bits.bit_count() for term, bits in self._holders.items()}
        occasions = {term: len(spread.shares[term]) + outside[term].bit_count() for term in terms}
        self._trust = {term: count / (count + HALF_TRUSTED) for term, count in occasions.items()}

    def met_by(self, term: str, others: Iterable[str]) -> list[str]:
        own = self._holders[term]
        return [other for other in others if own & self._holders[other]]

    def bond(self, one: str, other: str) -> float:
        """For terms that have met: normalised pointwise mutual information, discounted where it may be chance."""
        meetings = self._holders[one] & self._holders[other]
        both = meetings.bit_count()
        if both == self._size:
            return 0.0
        npmi = math.log(both * self._size / (self._counts[one] * self._counts[other])) / math.log(self._size / both)
        return npmi * self._trust[one] * self._trust[other] + MET_ELSEWHERE * bool(meetings >> self._own_messages)
