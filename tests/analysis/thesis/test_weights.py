import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer

from analysis.model import Post
from analysis.thesis.weights import BLOCK_ROWS, fit_vocabulary, in_context, term_limits, unigrams, with_bigrams


def post(time, channel="C1"):
    return Post(channel, f"{time:.6f}", time, "U1", "", "")


@pytest.mark.parametrize("bigrams", [False, True])
def test_weights_are_those_of_scikit_learn_with_the_thesis_settings(bigrams):
    random = np.random.default_rng(0)
    # No word is repeated within a text, so the count of a term is also its number of documents.
    texts = [" the ".join(f"w{n}" for n in dict.fromkeys(random.zipf(1.3, 8))) + " a x" for _ in range(10_000)]
    documents = [with_bigrams(unigrams(text)) if bigrams else unigrams(text) for text in texts]
    theirs = TfidfVectorizer(stop_words="english", ngram_range=(1, 1 + bigrams), min_df=5, max_df=0.01).fit(texts)

    vocabulary = fit_vocabulary(documents)

    assert vocabulary.columns == theirs.vocabulary_
    repeated = [*documents[:200], ["w90", "w91", "w91"]]
    expected = theirs.transform([*texts[:200], "w90 w91 w91"])
    assert vocabulary.weigh(repeated).toarray() == pytest.approx(expected.toarray())


@pytest.mark.parametrize(
    ("documents", "limits"), [(0, (2, 20)), (400, (2, 20)), (6_000, (3, 60)), (10_000, (5, 100)), (90_000, (5, 900))]
)
def test_term_limits_relax_only_for_short_histories(documents, limits):
    assert term_limits(documents) == limits


def test_a_single_japanese_character_is_a_word_and_a_single_letter_is_not():
    assert unigrams("x 猫 and the Printer") == ["猫", "printer"]


def test_context_weighting_by_a_worked_example():
    weights = csr_array([[0.6, 0.8, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 0]])
    posts = [post(0), post(40), post(60), post(10, "C2"), post(101)]

    first = in_context(weights, posts, seconds=100, share=0.25).toarray()[0]

    # Nearness is 100, 60 and 40, so the context is (0.6, 0.4, 0.2). The message lacks the third term.
    mixed = np.array([0.75 * 0.6 + 0.25 * 0.6, 0.75 * 0.8 + 0.25 * 0.4, 0])
    assert first == pytest.approx(mixed / np.hypot(0.6, 0.7))


def test_neighbours_are_found_across_blocks():
    size = BLOCK_ROWS + 1
    weights = csr_array([[0.6, 0.8]] * (size - 1) + [[1, 0]])
    posts = [post(row * 1_000) for row in range(size - 1)] + [post((size - 2) * 1_000 + 1)]

    stressed = in_context(weights, posts, seconds=100).toarray()

    assert stressed[-3] == pytest.approx([0.6, 0.8])
    assert stressed[-2, 0] > 0.7


@given(st.lists(st.tuples(st.lists(st.sampled_from(["ink", "tray", "jam"])), st.floats(0, 9_000)), max_size=12))
def test_context_adds_no_term_and_keeps_unit_length(messages):
    documents = [document for document, _ in messages]
    pure = fit_vocabulary(documents).weigh(documents)

    stressed = in_context(pure, [post(time) for _, time in messages]).toarray()

    assert ((stressed != 0) == (pure.toarray() != 0)).all()
    assert np.linalg.norm(stressed, axis=1) == pytest.approx(pure.toarray().any(axis=1).astype(float))
