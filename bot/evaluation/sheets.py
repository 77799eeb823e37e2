"""Intrusion tests as CSV sheets for people to fill in, and a key that is kept from them."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from zlib import crc32

from pydantic import TypeAdapter, ValidationError

from analysis.errors import InputError
from analysis.intrusion import Question

LETTERS = "ABCDEF"
KEY_NAME = "key.json"
_KEY = TypeAdapter(dict[str, Question])
_ASKS = {
    "word": "Type the letter of the word that does not belong with the others.",
    "topic": "Type the letter of the topic that has least to do with the text.",
}
_DELIMITERS = ",;\t"


def write_sheets(folder: Path, questions: Sequence[Question]) -> list[Path]:
    """A sheet for each test that has questions, then the key. Nothing is overwritten."""
    # The mark ties a sheet to its key. The letters stop a spreadsheet from seeing a number or a date.
    mark = f"{crc32(repr(questions).encode()):08x}"
    key = {f"q{number}_{mark}": question for number, question in enumerate(questions, 1)}
    files = {folder / f"{test}-intrusion.csv": _sheet(key, test) for test in sorted({one.test for one in questions})}
    files[folder / KEY_NAME] = _KEY.dump_json(key)
    if taken := [path for path in files if path.exists()]:
        raise InputError(f"{taken[0]} exists already, and may hold answers. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    return list(files)


def read_key(path: Path) -> dict[str, Question]:
    try:
        return _KEY.validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path} is not the {KEY_NAME} that was written with the sheets.") from None


def read_answers(path: Path, key: Mapping[str, Question]) -> Iterator[tuple[Question, int]]:
    """Each answered question with the option chosen. Rows may be sorted, and columns moved or added."""
    seen = set()
    for row, item, answer in _items_and_answers(path):
        if item not in key or item in seen:
            fault = "is there twice" if item in seen else "is not in the key. Use the key written with this sheet"
            raise InputError(f"{path}, row {row}: the item {item!r} {fault}.")
        seen.add(item)
        letters = list(LETTERS[: len(key[item].options)])
        if answer.upper() not in letters:
            raise InputError(f"{path}, row {row}: the answer {answer!r} is not a letter from A to {letters[-1]}.")
        yield key[item], letters.index(answer.upper())


def _sheet(key: Mapping[str, Question], test: str) -> bytes:
    asked = {item: question for item, question in key.items() if question.test == test}
    letters = LETTERS[: max(len(question.options) for question in asked.values())]
    rows = [[_ASKS[test]], ["item", "answer", *(["text"] if test == "topic" else []), *letters]]
    for item, question in asked.items():
        rows.append([item, "", *map(_as_text, filter(None, [question.text, *question.options]))])
    sheet = io.StringIO()
    # Quoted throughout, so that a spreadsheet that splits at semicolons starts no cell inside someone's text.
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows(rows)
    return sheet.getvalue().encode("utf-8-sig")  # without the mark, Excel guesses another encoding


def _as_text(text: str) -> str:
    """One line that no spreadsheet takes for a formula, even one that cuts it at semicolons."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text).replace(";", ",").split())
    return line if line[:1].isalpha() else f"'{line}"


def _items_and_answers(path: Path) -> Iterator[tuple[int, str, str]]:
    # Items and answers are ASCII, so the code page that a spreadsheet saved the other cells in does not matter.
    text = path.read_text("utf-8-sig", errors="replace")
    for delimiter in _DELIMITERS:
        try:
            rows = [[cell.strip() for cell in row] for row in csv.reader(io.StringIO(text), delimiter=delimiter)]
        except csv.Error:
            continue
        for start, row in enumerate(rows, 1):
            header = [cell.lower() for cell in row]
            if "item" in header and "answer" in header:
                for number, cells in enumerate(rows[start:], start + 1):
                    named = dict(zip(header, cells, strict=False))
                    if named.get("answer"):
                        yield number, named.get("item", ""), named["answer"]
                return
    raise InputError(f'{path} has no "item" and "answer" columns. Save the sheet as "CSV UTF-8", with its header.')
