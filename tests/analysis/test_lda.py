from itertools import product
from math import log, prod

import numpy as np
import pytest

from analysis.lda import learn_vocabulary, log_likelihood_per_word
from analysis.lda_windows import OVERLAP_MESSAGES, WINDOW_MESSAGES, carry_ids, window_around
from analysis.model import Activity, Post
from analysis.topics.model import Membership


def posts(texts):
    return [Post("C1", str(number), number, "U1", text, text) for number, text in enumerate(texts)]


def test_vocabulary_joins_phrases_shows_whole_words_and_drops_the_rare_and_the_common():
    filler = [f"deploy server{number}" for number in range(300)]
    vocabulary = learn_vocabulary(posts(["the landing pages"] * 12 + ["databases", "databases", "database"] + filler))
    assert vocabulary.spellings == ["databases", "landing pages"]
    assert vocabulary.document(posts(["A landing page for the database", "landing on a page"])) == [1, 0]


def exact_log_likelihood(topics, prior, document):
    def chance(assigned):
        return prod(
            (prior[topic] + assigned[:place].count(topic)) / (prior.sum() + place) * topics[topic, term]
            for place, (topic, term) in enumerate(zip(assigned, document, strict=True))
        )

    return log(sum(map(chance, product(range(len(topics)), repeat=len(document))))) / len(document)


@pytest.mark.parametrize(("document", "error"), [([2], 1e-9), ([0, 3], 0.01), ([0, 1, 0, 4, 2, 1], 0.01)])
def test_log_likelihood_agrees_with_a_sum_over_every_assignment(document, error):
    topics, prior = np.random.default_rng(0).dirichlet(np.ones(5), 3), np.array([0.2, 0.3, 0.5])
    expected = exact_log_likelihood(topics, prior, document)
    assert log_likelihood_per_word(topics, prior, [document, []] * 10) == pytest.approx(expected, abs=error)


def history(sizes):
    return [Activity(time, "C1", None, False, time, time, time, size, ()) for time, size in enumerate(sizes)]


def test_a_window_is_full_and_begins_in_talk_that_is_placed():
    talk, width = history([100] * 500), WINDOW_MESSAGES // 100
    assert window_around(talk, 0) == (0, width)
    assert window_around(talk, 200) == (200 - OVERLAP_MESSAGES // 100, 200 - OVERLAP_MESSAGES // 100 + width)
    assert window_around(talk, 499) == window_around(talk, 9_999) == (500 - width, 500)
    assert window_around([], 5) == (0, 0)


def test_a_window_holds_its_discussion_even_beside_huge_ones():
    talk = history([50_000, 5, 50_000, 5])
    for time in range(4):
        first, after = window_around(talk, time)
        assert first <= time < after


def test_an_id_passes_to_the_one_topic_that_holds_most_of_it():
    found = dict(enumerate(map(Membership, [0, 0, 0, 1, 1, 2, 2, None])))
    earlier = dict(enumerate([7, 7, 7, 7, 7, 9, None, 9]))
    assert carry_ids(found, earlier) == {0: 7, 2: 9}
