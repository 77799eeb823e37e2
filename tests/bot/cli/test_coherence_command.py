import gzip
import json
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from analysis.coherence.features import ALL_FEATURES
from analysis.errors import InputError
from bot.cli.main import topicbot

SUBJECTS = [
    text.split()
    for text in (
        "guitar piano drums melody concert band",
        "doctor nurse hospital patient surgery clinic",
        "river lake stream valley mountain forest",
        "bank loan credit mortgage debt deposit",
        "football goal coach league player stadium",
    )
]
GOOD, MIXED = ["Guitar", *SUBJECTS[0][1:]], [subject[1] for subject in SUBJECTS]


@pytest.fixture(autouse=True)
def files(isolated):
    random = Random(0)
    text = "\n".join(" ".join(random.sample(random.choice(SUBJECTS), 3)).title() for _ in range(400))
    Path("text.txt").write_text(text)
    Path("text.gz").write_bytes(gzip.compress(text.encode()))
    write_topics({"words": GOOD, "rating": 3}, {"words": MIXED, "rating": "1.2"})


def write_topics(*topics):
    Path("topics.jsonl").write_text("\n".join(map(json.dumps, topics)))


def run(*options, reference="text.txt", command=("coherence",)):
    arguments = [*command, "topics.jsonl", "--reference", reference, "--db", "unused.db", *options]
    return CliRunner().invoke(topicbot, arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize("options", [[], ["--method", "kmeans"], ["--method", "kmeans", "--features", "paper"]])
def test_json_has_a_line_for_each_topic_in_order(options):
    lines = [json.loads(line) for line in run("--json", *options).splitlines()]
    assert [(line["words"], line["coherent"]) for line in lines] == [(GOOD, True), (MIXED, False)]
    assert (tuple(lines[0]["features"]) == ALL_FEATURES) == bool(options)
    assert not Path("unused.db").exists()


def test_ratings_are_compared_with_the_verdicts():
    assert run().splitlines()[-1].split() == ["2", "1.000", "1.000", "1.000", "1.000"]


def test_files_read_the_same_however_they_were_saved():
    clean = run("--json")
    for path in (Path("topics.jsonl"), Path("text.txt")):
        path.write_text(path.read_text().replace("\n", "\n \n"), "utf-8-sig", newline="\r\n")
    assert run("--json") == run("--json", reference="text.gz") == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("not json", "line 1: Invalid JSON"),
        ('{"words": "a b"}', "line 1: words"),
        ('{"words": [1, 2]}', "line 1: words"),
        ('{"words": ["a"], "rating": 5}', "line 1: rating"),
        (json.dumps({"words": ["a"] * 101}), "at most 100"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    Path("topics.jsonl").write_text(line)
    with pytest.raises(InputError, match=cause):
        run()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"\n", "is empty"),
        ("latin.txt", b"caf\xe9", "not UTF-8"),
        ("cut.gz", gzip.compress(b"some words", mtime=0)[:-9], "Cannot read"),
    ],
)
def test_a_bad_reference_is_named(name, content, cause):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        run(reference=name)


def test_the_study_ranks_selects_and_draws():
    random = Random(0)
    good = [{"words": random.sample(subject, 4), "rating": 3} for subject in SUBJECTS * 2]
    write_topics(*good, *({"words": list(map(random.choice, SUBJECTS)), "rating": 1} for _ in good))
    study = json.loads(run("--json", "--plots", ".", command=("evaluate", "coherence")))
    assert set(study["weights"]) == set(ALL_FEATURES)
    assert [trial["kept"] for trial in study["selection"]] == [True, False]
    assert study["kmeans"]["PMI"]["accuracy"] == study["kmeans"]["PMI"]["roc_area"] == 1
    assert Path("roc-topics.png").exists()
