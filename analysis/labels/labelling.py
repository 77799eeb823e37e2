"""Labels each topic by what sets its talk apart from the rest."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from analysis.labels.keywords import choose_keywords, rank_keywords
from analysis.labels.names import NameBook
from analysis.labels.reading import Background, read_talks
from analysis.labels.spread import Spread
from analysis.labels.titles import Title, best_titles
from analysis.labels.weighing import weigh_terms
from analysis.model import Label, Talk

# For talk that is nothing but greetings, links or code.
UNTITLED = Title("Untitled", frozenset())
# About a screenful. Further apart, a repeated keyword confuses nobody.
TOPICS_IN_VIEW = 24


class Draft(NamedTuple):
    titles: list[Title]  # best first; never empty
    keywords: tuple[str, ...]

    def yielding(self, taken: Title) -> "Draft":
        """Without a title that another topic has, unless there is no other."""
        return self._replace(titles=[title for title in self.titles if title.terms != taken.terms] or self.titles)


class Labeller:
    """`background` is a sample of all the talk, and may overlap the topics or be empty. `names` is by person id."""

    def __init__(self, background: Sequence[Talk], names: Mapping[str, str], *, keywords: bool = True) -> None:
        self._wants_keywords = keywords
        self._background = Background(background)
        self._name_book = NameBook(names)

    def draft(self, talks: Sequence[Talk]) -> Draft:
        discussions = read_talks(talks, self._background.readings)
        spread, elsewhere = Spread(discussions), self._background.apart_from(discussions)
        names = self._name_book.terms_in(discussions, spread.messages)
        terms = weigh_terms(spread, elsewhere, names)
        keywords = rank_keywords(spread, terms, elsewhere) if self._wants_keywords else ()
        return Draft(best_titles(spread, terms, names) or [UNTITLED], keywords)

    def talks_using(self, title: Title) -> list[int]:
        """For each background message that holds the title's terms, the position of its talk."""
        return self._background.talks_holding(title.terms)


def finish(drafts: Iterable[Draft]) -> list[Label]:
    """Labels for topics that are listed together, most important first."""
    labels: list[Label] = []
    for draft in drafts:
        shown = {keyword.lower() for label in labels[-TOPICS_IN_VIEW:] for keyword in label.keywords}
        labels.append(Label(draft.titles[0].text, choose_keywords(draft.keywords, shown)))
    return labels


def label_topics(topics: Iterable[Sequence[Talk]], background: Sequence[Talk], names: Mapping[str, str]) -> list[Label]:
    """A label for each topic's talks, which come most important first."""
    return finish(map(Labeller(background, names).draft, topics))
