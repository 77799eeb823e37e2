"""The JSON files of a zip or a folder, within limits that no real export reaches."""

import io
import json
import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from analysis.errors import InputError

MAX_FILE_BYTES = 256 * 2**20
MAX_TOTAL_BYTES = 64 * 2**30
MAX_FOLDER_DEPTH = 12

Parts = tuple[str, ...]


@dataclass(frozen=True)
class File:
    source: Path
    parts: Parts
    size: int
    open: Callable[[], IO[bytes]]

    def problem(self, cause: object) -> InputError:
        return InputError(f"{self.source}: {'/'.join(self.parts)}: {cause}.")

    def records(self) -> list[dict[str, Any]]:
        if self.size > MAX_FILE_BYTES:
            raise self.problem(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one file")
        try:
            with self.open() as stream:
                records = json.loads(stream.read(self.size + 1))
        except RecursionError:
            raise self.problem("its JSON is nested too deeply") from None
        except ValueError as error:
            raise self.problem(f"not valid JSON ({error})") from error
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
            raise self.problem(f"cannot be read ({error})") from error
        if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
            raise self.problem("expected a JSON list of objects")
        return records


@contextmanager
def open_archive(source: Path) -> Iterator[dict[Parts, File]]:
    if source.is_dir():
        yield _within_limits(source, _folder_files(source, source))
        return
    try:
        archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{source}: its file names are not UTF-8. Unzip it and import the folder.") from error
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(f"{source}: not a zip file, or a truncated one. Download the export again.") from error
    with archive:
        entries = archive.infolist()
        files = (File(source, _parts(e.filename), e.file_size, partial(archive.open, e)) for e in entries)
        yield _within_limits(source, files)


def _folder_files(source: Path, folder: Path) -> Iterator[File]:
    try:
        for path in folder.iterdir():
            parts = _parts(path.relative_to(source).as_posix())
            if path.is_dir() and len(parts) <= MAX_FOLDER_DEPTH:
                yield from _folder_files(source, path)
            else:
                yield File(source, parts, path.stat().st_size, partial(io.FileIO, path))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from error


def _parts(name: str) -> Parts:
    # macOS decomposes accents in file names, and some Windows tools write backslashes.
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".")) or (".",)


def _within_limits(source: Path, files: Iterator[File]) -> dict[Parts, File]:
    found, total = {}, 0
    for file in files:
        if len(file.parts) > MAX_FOLDER_DEPTH:
            raise file.problem(f"folders are nested deeper than the limit of {MAX_FOLDER_DEPTH}")
        name = file.parts[-1]
        if name.endswith(".json") and not name.startswith("._") and "__MACOSX" not in file.parts:
            found[file.parts] = file
            total += file.size
            if total > MAX_TOTAL_BYTES:
                raise InputError(f"{source}: unpacks to more than the limit of {MAX_TOTAL_BYTES >> 30} GiB.")
    return found
