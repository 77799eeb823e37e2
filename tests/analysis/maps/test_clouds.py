import numpy as np

from analysis.maps.clouds import Document, weigh_words
from analysis.maps.groups import MAX_UNGROUPED, group_topics


def cloud_of(*prose, people=()):
    return dict(weigh_words([Document(prose, people)]).cloud([0], 20))


def test_a_word_beside_the_point_weighs_less_than_equally_frequent_ones():
    cloud = cloud_of("invoice payment billing giraffe refund")
    assert min(cloud, key=cloud.get) == "giraffe"
    assert cloud["giraffe"] < 0.8 and max(cloud.values()) == 1


def test_a_word_that_every_cluster_uses_does_not_lead():
    subjects = ("invoice", "calendar", "hotel", "android", "postgres")
    clouds = weigh_words(Document([f"Tidewell {subject}, Tidewell Tidewell"]) for subject in subjects * 2)
    assert [clouds.cloud([index, index + 5], 1)[0][0] for index in range(5)] == list(subjects)


def test_a_typo_does_not_outweigh_the_subject():
    clouds = weigh_words([Document(["the invoice", "invocie"]), Document(["an invoice"]), Document(["a hotel"])])
    assert clouds.cloud([0], 1) == [("invoice", 1)]


def test_words_are_shown_as_written_without_filler_or_names():
    assert set(cloud_of("Databases and the VAT, thanks Priya", "the databases", people=["Priya"])) == {
        "databases",
        "VAT",
    }


def test_no_words_make_no_cloud():
    assert cloud_of("", "ok thanks") == {}


def test_few_topics_are_not_grouped():
    assert group_topics(np.eye(3, dtype=np.float32)) == [[0], [1], [2]]
    assert group_topics(np.array([])) == []


def test_many_topics_are_grouped_with_their_like():
    kinds = np.arange(MAX_UNGROUPED + 10) % 4
    vectors = np.eye(8)[kinds] + np.random.default_rng(0).normal(0, 0.05, (len(kinds), 8))
    groups = group_topics(vectors.astype(np.float32))
    assert sorted(row for group in groups for row in group) == list(range(len(kinds)))
    assert len(groups) < 10
    assert all(len(set(kinds[group])) == 1 for group in groups)
