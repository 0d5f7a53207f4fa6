"""What every command checks before it works: that it will destroy no file, and will not read its own output."""

import errno
import json
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from ..corpus.files import STANDARD_INPUT, list_files, real_path
from ..jobs.settings import MANIFEST

_HEAD = 1 << 20  # bytes, more than any file of scores has


class Kind(NamedTuple):
    """What a command writes, and so may replace."""

    name: str
    matches: Callable[[Path], bool]


def check_output(output: Path, kind: Kind, inputs: Iterable[Path | None] = ()) -> None:
    """Inputs may be folders. Files are told apart by their inodes, so that no link hides one."""
    try:
        found = output.stat()
    except FileNotFoundError:
        _check_writable(next(folder for folder in real_path(output).parents if folder.exists()))
        return
    for path in filter(None, inputs):
        for file in list_files(path):
            if _is_same(file, found):
                advice = "Name another file" if file == path else f"Name a file outside {path}"
                raise ValueError(
                    f"{output} is an input{'' if file == output else f', {file}'}. {advice} with --output."
                )
    if not kind.matches(output):
        raise ValueError(f"{output} exists, and is not {kind.name}. Name another with --output, or remove it.")
    _check_writable(output)


def check_shard_folder(output: Path, inputs: Sequence[Path]) -> None:
    """A job leaves its own folder unread, so no input may lie there. Its manifest guards the files inside."""
    check_output(output, FOLDER)
    folder, is_resumed = real_path(output), (output / MANIFEST).exists()
    for path in inputs:
        # An empty file may be the log that the shell has just made.
        files = () if is_resumed else (file for file in list_files(path) if not _is_empty(file))
        if inside := next((own for own in (path, *files) if real_path(own).is_relative_to(folder)), None):
            raise ValueError(f"{inside} lies in the output folder. Name another one with --output.")


def files_apart_from_stdout(inputs: Sequence[Path]) -> list[Path]:
    """The files to read. `synsem parse texts > texts/out` would otherwise feed on its output until the disk is full."""
    output, files = _status(sys.stdout), []
    for path in inputs:
        for file in list_files(path):
            if not (output and _is_same(file, output)):
                files.append(file)
            elif file == path or output.st_size:
                name = "Standard input" if file == STANDARD_INPUT else file
                raise ValueError(f"{name} is both an input and the output. Send the output elsewhere.")
    return files


def _check_writable(path: Path) -> None:
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def _status(source: Path | TextIO) -> os.stat_result | None:
    try:
        return source.stat() if isinstance(source, Path) else os.fstat(source.fileno())
    except (OSError, ValueError):  # whoever reads it reports that
        return None


def _is_same(file: Path, other: os.stat_result) -> bool:
    found = _status(sys.stdin if file == STANDARD_INPUT else file)
    return bool(found and stat.S_ISREG(found.st_mode) and os.path.samestat(found, other))


def _is_empty(file: Path) -> bool:
    return not (found := _status(file)) or not found.st_size


def _file_kind(name: str, matches: Callable[[bytes], bool]) -> Kind:
    """An empty file, a pipe and a device have nothing to lose."""

    def matches_file(path: Path) -> bool:
        if not path.is_file():
            return path.is_char_device() or path.is_fifo()
        with path.open("rb") as file:
            head = file.read(_HEAD)
        try:
            return not head or matches(head)
        except (ValueError, RecursionError, zlib.error):
            return False

    return Kind(name, matches_file)


def _is_docbin(head: bytes) -> bool:
    first_keys = zlib.decompressobj().decompress(head, 64)
    return b"\xa7version" in first_keys and b"\xa5attrs" in first_keys


def _is_scores(head: bytes) -> bool:
    return isinstance(scores := json.loads(head), dict) and {"words_f", "las_no_punct_f"} <= scores.keys()


DOCBIN = _file_kind("a DocBin file", _is_docbin)
SCORES = _file_kind("a file of scores", _is_scores)
FOLDER = Kind("a folder", Path.is_dir)
EMPTY_FOLDER = Kind("empty", lambda path: path.is_dir() and not any(path.iterdir()))
