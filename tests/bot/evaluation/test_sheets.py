import csv
import io
from math import log
from random import Random

import pytest

from analysis.errors import InputError
from analysis.intrusion import Question, score_answers, topic_question, word_questions
from bot.evaluation.sheets import read_answers, read_key, write_sheets

QUESTIONS = [
    Question("topic", "lda", ("a", "b", "c", "café"), 1, '=HYPERLINK("x");@SUM(1)\n"more"', (0.5, 0.1, 0.2, 0.2)),
    Question("topic", "lda", ("-1", "+2", "@c", "1e5"), 0, "\t=1+1", (0.1, 0.4, 0.3, 0.2)),
    Question("topic", "lda", ("a", "b", "c", "d"), 3, "left blank", (0.4, 0.3, 0.2, 0.1)),
]


@pytest.fixture
def written(tmp_path):
    sheet, key = write_sheets(tmp_path / "sheets", QUESTIONS)
    return sheet, read_key(key), list(csv.reader(io.StringIO(sheet.read_text("utf-8-sig"))))


def save(path, rows, delimiter=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def test_an_intruder_leads_another_topic_and_shares_no_word_with_this_one():
    topics = [["a", "b", "c", "d", "e", "f"], ["f", "a b", "c", "d", "x"]]
    first, second = word_questions("lda", topics, Random(0))
    assert (first.options[first.intruder], sorted(first.options)) == ("x", list("abcdex"))
    assert second.options[second.intruder] == "e"


def test_a_topic_question_shows_the_three_likeliest_topics_and_an_unlikely_one():
    question = topic_question("lda", "text", [0.01, 0.4, 0.09, 0.3, 0.2], list("vwxyz"), Random(0))
    assert (question.options[question.intruder], sorted(question.options)) == ("v", list("vwyz"))
    assert question.shares[question.intruder] == 0.01


def test_no_cell_is_a_formula_or_a_number_and_none_names_the_method(written):
    cells = [cell for row in written[2] for cell in row if cell]
    assert all(cell[0].isalpha() or cell[0] == "'" for cell in cells)
    assert not any(mark in cell for cell in cells for mark in (";", "\n", "\t", "lda"))


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-8")])
def test_answers_are_scored_after_a_spreadsheet_has_sorted_and_saved_them(written, delimiter, encoding):
    sheet, key, (title, header, first, second, third) = written
    first[1], second[1] = " b", "C"
    save(sheet, [title, [], header[::-1], third[::-1], second[::-1], [""] * 7, first[::-1]], delimiter, encoding)
    (score,) = score_answers(read_answers(sheet, key))
    assert score == ("topic", "lda", 2, 0.5, 0.25, pytest.approx(log(0.1 / 0.3) / 2))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([None, "E"], "row 3: the answer 'E' is not a letter from A to D"),
        ([None, "AB"], "not a letter"),
        (["q1_00000000", "A"], "not in the key"),
    ],
)
def test_a_bad_row_is_named(written, cells, cause):
    sheet, key, rows = written
    rows[2][:2] = cells[0] or rows[2][0], cells[1]
    save(sheet, rows)
    with pytest.raises(InputError, match=cause):
        list(read_answers(sheet, key))


def test_sheets_that_may_hold_answers_are_never_overwritten(written):
    sheet = written[0]
    sheet.write_text("answers")
    with pytest.raises(InputError, match="exists already"):
        write_sheets(sheet.parent, QUESTIONS)
    assert sheet.read_text() == "answers"
