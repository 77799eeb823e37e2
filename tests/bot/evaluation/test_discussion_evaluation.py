import json

import pytest
from click.testing import CliRunner
from sklearn.metrics import adjusted_rand_score

from analysis.errors import InputError
from analysis.model import DAY, Channel, Message
from analysis.thesis.methods import METHODS
from bot.cli.main import topicbot
from bot.evaluation.discussions import busiest_month, compare_methods
from bot.periods import ALL_TIME
from bot.pipeline.clustering import cluster_period
from bot.sample import write_sample_export
from storage.channels import save_imported_channels
from storage.messages import save_messages

MAY = 1_556_668_800  # 2019


def run(*arguments):
    result = CliRunner().invoke(topicbot, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def store_threads(workspace, threads):
    """Each thread is a start in seconds from May, and its texts, which follow each other at once."""
    save_imported_channels(workspace.db, [Channel("A", "a")])
    for start, texts in threads.items():
        stamps = [f"{MAY + start + turn}.000000" for turn in range(len(texts))]
        parents = [None] + stamps[:1] * (len(texts) - 1)
        save_messages(workspace.db, [Message("A", *row) for row in zip(stamps, "UVW", texts, parents, strict=False)])


@pytest.fixture
def sample(tmp_path, workspace):
    write_sample_export(tmp_path / "export")
    run("import", str(tmp_path / "export"))
    return workspace


def test_bare_evaluate_scores_every_method_and_draws(sample, tmp_path):
    report = json.loads(run("evaluate", "--json", "--plots", "plots"))

    methods = {result["name"]: result for result in report["methods"]}
    assert report["period"] == "June 2026"
    assert methods.keys() == {*METHODS, "linker", "silence, 5 min", "silence, 30 min", "silence, 3 h"}
    assert all(0 < result["ari"] < 1 for result in methods.values())
    assert methods["blend-wmd"]["blend"] == {"ratio": 0.5, "tuned_on": None}
    assert methods["lsa"]["mean_ari"] == methods["lsa"]["context_mean_ari"] != methods["lsa"]["pure_mean_ari"]
    assert [result["name"].split()[0] for result in report["algorithms"]] == [
        *("complete", "average", "single", "DBSCAN", "HDBSCAN")
    ]
    assert [path.read_bytes()[1:4] for path in (tmp_path / "plots").iterdir()] == [b"PNG"] * 3


def test_the_table_scores_the_discussions_that_the_method_gives(sample):
    found = cluster_period(sample, ALL_TIME, "lsa")
    threaded = sample.db.execute(
        """SELECT channel, ts, coalesce(thread, ts) FROM messages AS m WHERE kind = 'person' AND 1 < (
            SELECT count(*) FROM messages WHERE channel = m.channel AND kind = 'person'
            AND coalesce(thread, ts) = coalesce(m.thread, m.ts))"""
    ).fetchall()
    ari = adjusted_rand_score([channel + root for channel, _, root in threaded], [found[row[:2]] for row in threaded])

    lines = run("evaluate", "discussions", "2026-06", "--method", "lsa").splitlines()

    row = next(line.split() for line in lines if line.startswith("lsa"))
    assert row[1:3] == [str(len(set(found.values()))), f"{ari:.3f}"]
    assert not any(line.startswith("wmd") for line in lines)


def test_the_baselines_do_not_see_the_threads(workspace):
    store_threads(workspace, {0: ["ink", "ink"], 600: ["tea", "tea"]})

    scores = {result.name: result.chosen.agreement for result in compare_methods(workspace, ALL_TIME, []).methods}

    assert scores["silence, 5 min"].ari == 1
    assert (scores["silence, 30 min"].ari, scores["silence, 30 min"].completeness) == (0, 1)


@pytest.mark.parametrize("text", ["", "ink"])
def test_threads_with_next_to_no_text_are_still_scored(workspace, text):
    store_threads(workspace, {0: [text, text], 600: ["", ""]})

    comparison = compare_methods(workspace, ALL_TIME, METHODS)

    assert [result.chosen.clusters for result in comparison.methods if result.name in METHODS] == [1] * 6


def test_the_default_month_is_the_recent_one_with_most_replies(workspace):
    store_threads(workspace, {-500 * DAY: "abc", 0: "ab", 40 * DAY: "a", 41 * DAY: "a", 42 * DAY: "a"})

    assert busiest_month(workspace).name == "May 2019"


def test_without_messages_or_threads_the_cause_is_named(workspace):
    with pytest.raises(InputError, match="no messages"):
        busiest_month(workspace)
    store_threads(workspace, {0: ["alone"]})
    with pytest.raises(InputError, match="threads"):
        compare_methods(workspace, ALL_TIME, METHODS)
