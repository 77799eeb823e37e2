import numpy as np
import pytest
from scipy.spatial.distance import cosine, pdist

from analysis.agreement import Threads
from analysis.model import DAY, Period, Post
from analysis.thesis.history import History
from analysis.thesis.methods import DEFAULT_RATIO, METHODS, Corpus
from analysis.thesis.rejected import dbscan, hdbscan
from analysis.thesis.tuning import RATIOS, Blend, mean_ari, tune_blend

VECTORS = "6 3\nprinter 2 0 0\ntoner 3 1 0\nlunch 0 0 1\npizza 0 1 4\nfridge 0 1 0\nzero 0 0 0\n"
TWO_TALKS = ["printer toner", "lunch pizza", "toner printer printer", "pizza lunch lunch", "printer", "pizza"]


def posts(texts, channel="C1"):
    return [Post(channel, f"{row}.0", row, "U1", text, text) for row, text in enumerate(texts)]


@pytest.fixture
def vector_file(tmp_path):
    (tmp_path / "words.vec").write_text(VECTORS)
    return tmp_path / "words.vec"


def found(talk, method, clusters, **options):
    return list(Corpus(talk, History(talk, **options)).tree(method, clusters).discussions(clusters))


@pytest.mark.parametrize("method", METHODS)
def test_each_method_parts_two_subjects(method, vector_file):
    assert found(posts(TWO_TALKS), method, 2, vector_file=vector_file) == [0, 1, 0, 1, 0, 1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("texts", [[], ["printer"], ["", ""], ["toner toner", "ok"], ["printer"] * 5, ["ink jam"] * 40])
def test_next_to_no_text_is_one_discussion_at_most(method, texts):
    assert found(posts(texts), method, 3) == [0] * len(texts)


def test_a_message_with_no_terms_joins_the_one_before_it_in_its_channel():
    talk = posts(["hello", *TWO_TALKS, "cheers", "", "welcome"])
    talk[-1] = talk[-1]._replace(channel="C2")

    assert found(talk, "lsa", 2) == [0, 1, 2, 1, 2, 1, 2, 2, 2, 9]


def test_words_with_no_vector_are_left_out(vector_file):
    talk = posts([*TWO_TALKS, "scanner zero", "scanner zero printer"])

    assert found(talk, "wmd", 2, vector_file=vector_file)[-2:] == [1, 0]


def test_the_vector_space_model_stops_where_clusters_share_no_term():
    assert found(posts(TWO_TALKS), "vsm", 1) == [0, 1, 0, 1, 0, 1]


def test_a_message_in_another_language_stays_alone_and_is_not_learned_from():
    finnish = "onko se printer taas rikki ja mitä sille nyt pitäisi tehdä"
    talk = posts([*TWO_TALKS, finnish, finnish, "cheers"])

    assert found(talk, "lsa", 2)[6:] == [0, 0, 0]
    assert found(talk, "lsa", 2, languages=frozenset({"en"}))[6:] == [6, 7, 1]
    assert "rikki" not in History(talk, frozenset({"en"})).terms.columns


def test_word_centroid_distance_and_its_blend_by_a_worked_example(vector_file):
    talk = posts(["printer printer lunch", "lunch fridge", "fridge printer"])
    corpus = Corpus(talk, History(talk, vector_file=vector_file), context_weighting=False)

    # Each word is in two messages, so all have one IDF, and its vector is scaled to unit length.
    assert corpus.distances("wcd")[0] == pytest.approx(cosine([2, 0, 1], [0, 1, 1]))
    expected = 0.8 * corpus.distances("lsa") + 0.2 * corpus.distances("wcd")
    assert corpus.distances("blend-wcd", 0.2) == pytest.approx(expected)


def threaded_month(start, threads):
    """Threads that each have words of their own, among words that all use."""
    random, month = np.random.default_rng(threads), []
    for thread in range(threads):
        for turn in range(4):
            text = " ".join(f"w{n}" for n in [*random.integers(4, size=2) + thread * 4, *random.integers(500, 560, 3)])
            time, root = start + thread * 100 + turn, f"{start + thread * 100}.0"
            month.append(Post("C1", f"{time}.0", time, "U1", text, text, root if turn else None))
    return month


def test_the_ratio_is_tuned_on_the_most_threaded_other_month(tmp_path):
    random = np.random.default_rng(0)
    noise = "".join(f"w{n} {' '.join(map(str, random.normal(size=3)))}\n" for n in range(560))
    (tmp_path / "noise.vec").write_text("560 3\n" + noise)
    january, february, march = threaded_month(0, 31), threaded_month(31 * DAY, 35), threaded_month(60 * DAY, 40)
    history = History(january + february + march, vector_file=tmp_path / "noise.vec")

    blend = tune_blend(history, "blend-wcd", Period(60 * DAY, 90 * DAY))

    # These vectors say nothing, so the less of them the better.
    assert blend == Blend(min(RATIOS), "1970-02")
    assert mean_ari(Corpus(february, history), "blend-wcd", blend.ratio) > 0.2


def test_with_no_other_threaded_month_the_ratio_is_the_default():
    history = History(threaded_month(0, 3) + threaded_month(60 * DAY, 40))

    assert tune_blend(history, "blend-wmd", Period(60 * DAY, 90 * DAY)) == Blend(DEFAULT_RATIO, None)


@pytest.mark.parametrize("algorithm", [dbscan, hdbscan])
def test_density_algorithms_find_dense_groups_and_leave_noise_apart(algorithm):
    points = np.array([0, 0.1, 0.2, 0.3, 5, 5.1, 5.2, 5.3, 50, -90])[:, None]
    groupings = [np.unique(labels, return_counts=True)[1] for labels in algorithm(pdist(points))]

    assert [1, 1, 4, 4] in [sorted(sizes) for sizes in groupings]


def test_agreement_by_a_worked_example():
    talk = posts([""] * 6)
    for row, parent in ((1, 0), (3, 2)):
        talk[row] = talk[row]._replace(thread=talk[parent].ts)
    talk[5] = talk[5]._replace(channel="C2", thread=talk[0].ts)  # the same ts, but a thread of one in another channel
    threads = Threads(talk)

    agreement = threads.agreement(np.array([7, 7, 8, 9, 7, 7]))

    assert (threads.count, threads.rows) == (2, [0, 1, 2, 3])
    # One pair of six is together in both, against a third by chance. The labels hold 1 bit, and the clusters 1.5.
    # By chance they share 1 bit a third of the time, and else half a bit.
    assert agreement == pytest.approx((4 / 7, (1 - 2 / 3) / (1.25 - 2 / 3), 0.8, 1, 2 / 3))
