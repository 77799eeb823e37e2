from analysis.model import Activity
from analysis.ranking import rank_topics


def test_ten_posts_by_six_people_rank_above_fifty_by_one():
    solo = Activity(1, "C1", 1, False, 0, 0, 1, messages=50, people=("ana",))
    six = solo._replace(discussion=2, topic=2, messages=10, people=tuple("abcdef"))
    assert [topic.id for topic in rank_topics([solo, six], None)] == [2, 1]
