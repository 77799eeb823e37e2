import numpy as np
import pytest

from analysis.topics.profiles import profile_sketches
from analysis.topics.sketching import sketch_talks
from tests.analysis.topics.chats import FINNISH, as_talks, ordinary

TALKS = as_talks([chat for _, chat in ordinary(each=2)] + FINNISH["sauna"])


def test_a_sketch_depends_on_no_other_talk():
    assert sketch_talks(TALKS) == [sketch_talks([talk])[0] for talk in TALKS]


def test_similarity_is_the_product_of_the_rows_written_out():
    profiles = profile_sketches(sketch_talks(TALKS))
    terms = np.zeros((len(profiles), profiles.terms.max() + 1))
    terms[profiles.rows, profiles.terms] = profiles.weights
    rows = np.hstack([terms, profiles.meanings])
    assert profiles.head(4).similarity(profiles) == pytest.approx(rows[:4] @ rows.T, abs=1e-5)


def test_the_similarity_of_means_is_the_mean_similarity():
    profiles = profile_sketches(sketch_talks(TALKS))
    ours, theirs = [0, 3, 15], [1, 2, 8, 16]
    expected = profiles.similarity(profiles)[np.ix_(ours, theirs)].mean()
    assert profiles.means([ours]).similarity(profiles.means([theirs])).item() == pytest.approx(expected, abs=1e-5)
