from itertools import pairwise
from math import log
from random import Random

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures
from sklearn.metrics.pairwise import cosine_similarity

from analysis.coherence import measures
from analysis.coherence.features import DISTRIBUTIONAL, describe_topics
from analysis.coherence.reference import BATCH_TOKENS, index_reference

TOPIC = ["w0", "w1", "w2", "w3"]
texts = st.lists(st.lists(st.sampled_from("abcd"), max_size=12), max_size=6)


def index(topic, documents):
    return index_reference([topic], documents, str.split)


def incidence(topic, windows):
    return np.array([[word in window for window in windows] for word in topic], float)


@pytest.fixture
def documents():
    # No word comes twice in a document, because gensim forgets a word when its first copy leaves the window.
    random = Random(0)
    return [random.sample([f"w{number}" for number in range(30)], random.randint(3, 20)) for _ in range(60)]


@given(texts, st.integers(1, 6))
def test_counts_are_those_of_plainly_listed_windows(documents, size):
    topic, reference, filled = list("abcz"), index(list("abcz"), documents), [text for text in documents if text]
    blocks = [text[start : start + size] for text in filled for start in range(0, len(text), size)]
    slid = [text[start : start + size] for text in filled for start in range(max(1, len(text) - size + 1))]
    for (counts,), windows in [
        (reference.in_blocks([topic], size), blocks),
        (reference.in_sliding_windows([topic], size), slid),
        (reference.in_documents([topic]), filled),
    ]:
        assert counts.total == len(windows)
        assert counts.joint.tolist() == (incidence(topic, windows) @ incidence(topic, windows).T).tolist()


@given(texts)
def test_a_phrase_is_its_words_in_a_row_within_one_document(documents):
    found = index(["a_b"], documents).places["a_b"]
    assert len(found) == sum(list(pairwise(text)).count(("a", "b")) for text in documents)


def test_counting_carries_on_across_batches():
    documents = [["a"] + ["x"] * BATCH_TOKENS, ["a", "b"], ["b"]]
    (counts,) = index(["a", "b"], documents).in_documents([["a", "b"]])
    assert counts.joint.tolist() == [[2, 1], [1, 2]]


def test_pair_measures_agree_with_nltk_and_scikit_learn(documents):
    (counts,) = index(TOPIC, documents).in_documents([TOPIC])
    present = incidence(TOPIC, documents)
    table = (present[0] @ present[1], (present[0].sum(), present[1].sum()), len(documents))
    assert measures.pmi(counts)[0, 1] == pytest.approx(BigramAssocMeasures.pmi(*table) * log(2))
    assert measures.dice(counts)[0, 1] == pytest.approx(BigramAssocMeasures.dice(*table))
    assert measures.jaccard(counts)[0, 1] == pytest.approx(BigramAssocMeasures.jaccard(*table))
    assert measures.cosine(counts) == pytest.approx(cosine_similarity(present))


@pytest.mark.parametrize("window", [3, 8, measures.C_V_WINDOW])
def test_c_v_agrees_with_gensim(documents, window):
    (counts,) = index(TOPIC, documents).in_sliding_windows([TOPIC], window)
    assert measures.c_v(counts) == pytest.approx(by_gensim(documents, "c_v", window))


def test_npmi_agrees_with_gensim(documents):
    (counts,) = index(TOPIC, documents).in_sliding_windows([TOPIC], 10)
    assert measures.pair_mean(measures.npmi(counts)) == pytest.approx(by_gensim(documents, "c_npmi", 10))


def by_gensim(documents, measure, window):
    dictionary = Dictionary(documents)
    return CoherenceModel(
        topics=[TOPIC], texts=documents, dictionary=dictionary, coherence=measure, window_size=window, processes=1
    ).get_coherence()


def test_umass_conditions_each_word_on_those_before_it():
    documents = [["a", "b"], ["a", "b"], ["a"], ["a", "c"], ["c"]]
    (features,) = describe_topics([["a", "b", "c"]], documents, None)
    assert features["umass"] == pytest.approx((log(3 / 4) + log(2 / 4) + log(1 / 2)) / 3)


@given(texts, st.lists(st.sampled_from(["a", "A", "b", "absent", "a_b", "—", ""]), max_size=5))
def test_no_measure_is_nan_whatever_the_reference_lacks(documents, topic):
    (features,) = describe_topics([topic], documents, None)
    (counts,) = index(topic, documents).in_sliding_windows([topic], 3)
    assert tuple(features) == DISTRIBUTIONAL
    assert np.isfinite([*features.values(), measures.c_v(counts), measures.pair_mean(measures.npmi(counts))]).all()
