"""A job's output folder: its shards, and the manifest that says which files are ours and what they were made from.

A file is noted in the manifest before it appears, so whatever a crash leaves behind can be recognised.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from .pieces import Piece
from .settings import MANIFEST

FORMAT_VERSION = 1
_PARTIAL, _LOCK = ".synsem.partial", ".synsem.lock"


class Note(NamedTuple):
    file: str
    sha256: str
    input: str
    piece: str  # its digest


class ShardFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings: dict[str, Any] = {}
        self.notes: dict[str, Note] = {}  # of the files that are there
        if (path / MANIFEST).exists():
            self._read_manifest()

    def start(self, settings: dict[str, Any], dropped: Iterable[str]) -> None:
        for name in dropped:
            (self.path / self.notes.pop(name).file).unlink()
        self.settings = settings
        self._write_manifest(is_finished=False)

    def has(self, name: str, piece: Piece) -> bool:
        if name in self.notes and self.notes[name].piece != piece.digest:
            raise ValueError(f"{piece.input} changed while the job ran.")
        if name not in self.notes and os.path.lexists(self.path / name):
            raise ValueError(f"{self.path / name} was not written by this job. Move it away, and run again.")
        return name in self.notes

    def add(self, name: str, piece: Piece, content: bytes) -> None:
        if not self.has(name, piece):
            note = Note(name, hashlib.sha256(content).hexdigest(), piece.input, piece.digest)
            _write(self.path / MANIFEST, "ab", _json_lines([note._asdict()]))
            self._publish(name, content)
            self.notes[name] = note

    def finish(self) -> None:
        self._write_manifest(is_finished=True)

    def _publish(self, name: str, content: bytes) -> None:
        try:
            (self.path / _PARTIAL).unlink(missing_ok=True)  # it could be a link to another file
            _write(self.path / _PARTIAL, "wb", content)
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / _PARTIAL).replace(self.path / name)
        finally:
            (self.path / _PARTIAL).unlink(missing_ok=True)

    def _write_manifest(self, is_finished: bool) -> None:
        """In the order of the names, and not that in which workers happened to finish."""
        header = {"synsem_job": FORMAT_VERSION, "finished": is_finished, "settings": self.settings}
        self._publish(MANIFEST, _json_lines([header, *(note._asdict() for note in sorted(self.notes.values()))]))

    def _read_manifest(self) -> None:
        *lines, _torn = (self.path / MANIFEST).read_bytes().split(b"\n")
        try:
            header, *rows = map(json.loads, lines)
            is_newer, self.settings = header["synsem_job"] > FORMAT_VERSION, header["settings"]
            notes = {} if is_newer else {row["file"]: Note(**row) for row in rows}
        except (ValueError, TypeError, KeyError):
            raise ValueError(f"{self.path / MANIFEST} is not a job's manifest. Name another folder.") from None
        if is_newer:
            raise ValueError(f"{self.path} has format {header['synsem_job']}. Upgrade spacy-synsem to resume it.")
        for name, note in notes.items():
            if (path := self.path / name).is_file() and path.resolve().is_relative_to(self.path.resolve()):
                with path.open("rb") as file:
                    if hashlib.file_digest(file, "sha256").hexdigest() != note.sha256:
                        raise ValueError(f"{path} is not as this job wrote it. Move it away, and run again.")
                self.notes[name] = note


@contextmanager
def open_folder(path: Path) -> Iterator[ShardFolder]:
    path.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path / _LOCK, blocking=False):
            yield ShardFolder(path)
    except Timeout:
        raise ValueError(f"Another job is writing to {path}.") from None


def _json_lines(rows: Iterable[dict[str, Any]]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def _write(path: Path, mode: str, content: bytes) -> None:
    try:
        with path.open(mode) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}. The same command resumes the job.", str(path.parent)) from None
