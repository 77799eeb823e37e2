import subprocess
import sys
from random import Random
from zlib import crc32

import numpy as np
import pytest

from analysis.coherence.judge import judge_topics
from analysis.words import terms, words

SUBJECTS = [
    text.split()
    for text in (
        "guitar piano drums melody concert band song album singer rhythm",
        "doctor nurse hospital patient surgery medicine disease clinic treatment therapy",
        "river lake stream valley mountain forest waterfall canyon hill meadow",
        "bank loan credit interest mortgage debt savings deposit investor finance",
        "football goal coach league player stadium referee match team season",
        "client projet réunion budget équipe contrat service travail facture devis",
        "kokous palaveri aikataulu projekti asiakas tarjous sopimus laskutus budjetti hanke",
        "hubl kubectl nginx webpack eslint terraform grafana redis oauth graphql",
    )
]
MUSIC, *_, FRENCH, FINNISH, JARGON = SUBJECTS
MIXED = ["guitar", "surgery", "canyon", "mortgage", "referee", "meadow", "debt", "nurse", "album", "season"]


@pytest.fixture(scope="module")
def documents():
    random = Random(0)
    return [random.sample(random.choice(SUBJECTS), 3) for _ in range(1_500)]


def test_one_subject_is_accepted_and_a_mixture_rejected(documents):
    good, bad = judge_topics([MUSIC, MIXED], documents)
    assert (good.coherent, bad.coherent) == (True, False)
    assert bad.probability < 0.2 < 0.8 < good.probability


def test_five_words_are_enough_and_twenty_are_not_too_many(documents):
    tail = [f"note{number}" for number in range(10)]
    verdicts = judge_topics([MUSIC[:5], MIXED[:5], MUSIC + tail, MIXED + tail], documents)
    assert [verdict.coherent for verdict in verdicts] == [True, False, True, False]


def test_a_verdict_does_not_depend_on_the_other_topics(documents):
    together = judge_topics([MIXED, ["alone"], *SUBJECTS[:5]], documents)
    assert all(verdict.coherent for verdict in together[1:])
    assert judge_topics([MUSIC], documents)[0].probability == pytest.approx(together[2].probability)


def test_capitals_underscores_and_repeats_change_nothing(documents):
    plain, typed = judge_topics([["guitar piano", *MUSIC[2:]], ["Guitar_Piano", "ＤＲＵＭＳ.", *MUSIC[2:]]], documents)
    assert typed.features == pytest.approx(plain.features)


@pytest.mark.parametrize("topic", [FINNISH, FRENCH, JARGON, FINNISH[:5] + JARGON[:5], ["会議", "資料", "予定", "確認"]])
def test_foreign_words_and_jargon_are_too_little_evidence(documents, topic):
    (verdict,) = judge_topics([topic], documents)
    assert (verdict.coherent, verdict.has_evidence) == (True, False)


@pytest.mark.parametrize("size", [0, 1, 60])
def test_a_small_reference_is_too_little_evidence(documents, size):
    (verdict,) = judge_topics([MIXED], documents[:size])
    assert (verdict.coherent, verdict.has_evidence) == (True, False)


@pytest.mark.parametrize("topic", [["zebra", "volcano", "pencil"], [], ["guitar"], ["—", "…", ""]])
def test_absent_words_give_numbers_and_no_rejection(documents, topic):
    (verdict,) = judge_topics([topic], documents)
    assert np.isfinite([verdict.probability, *verdict.features.values()]).all()
    assert (verdict.coherent, verdict.has_evidence) == (True, False)


def test_documents_may_be_hashes_of_stems(documents):
    def hashed(text):
        return [crc32(term.encode()) for term in terms(text)]

    reference = [hashed(" ".join(document)) for document in documents]
    assert [verdict.coherent for verdict in judge_topics([MUSIC, MIXED], reference, hashed)] == [True, False]


def test_no_topics_give_no_verdicts():
    assert judge_topics([], [words("some text")]) == []


def test_judging_imports_nothing_heavy():
    code = """import sys
from analysis.coherence.judge import judge_topics
judge_topics([["cat", "dog"]], [["cat"]])
print({"scipy", "sklearn", "gensim"} & set(sys.modules))"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
