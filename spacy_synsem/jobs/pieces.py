"""Cutting input files into pieces, each of which becomes one shard."""

import hashlib
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import cast

from ..corpus.files import ENCODING_ADVICE, LONGEST_LINE, InputError, Line, list_files, real_path, scan_lines
from ..corpus.paragraphs import group_text
from .settings import Formats


@dataclass
class Piece:
    input: str  # the file's name within the job
    number: int
    records: list[list[Line]] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)  # by line, why a record was left out
    size: int = 0

    @cached_property
    def digest(self) -> str:
        """Of everything in the input that the shard depends on."""
        lines = "".join([f"{number}:{text}" for record in self.records for number, text in record])
        return hashlib.sha256(f"{(self.input, self.number, self.problems)!a}\n{lines}".encode()).hexdigest()


def name_inputs(paths: Sequence[Path], output: Path) -> dict[str, Path]:
    """Each file by its path within the folder that was given. The output may lie in that folder."""
    named: dict[str, Path] = {}
    output = real_path(output)
    for path in paths:
        for file in list_files(path):
            name = file.relative_to(path).as_posix() if path.is_dir() else path.name
            if not real_path(file).is_relative_to(output) and named.setdefault(name, file) != file:
                raise ValueError(f"{named[name]} and {file} would share their shards. Name the folder that holds both.")
    if not named:
        raise ValueError(f"{paths[0]} holds no file.")
    return named


def cut(name: str, path: Path, formats: Formats) -> Iterator[Piece]:
    piece = Piece(name, 0)
    for record in _records(_lines(path, formats.encoding), formats):
        if piece.size >= formats.shard_size:
            yield piece
            piece = Piece(name, piece.number + 1)
        lines = [line for line in record if not isinstance(line, InputError)]
        problems = [(error.line, error.cause) for error in record if isinstance(error, InputError)]
        if problems:
            piece.problems += problems
        else:
            piece.records.append(lines)
        piece.size += sum([len(text) for _, text in lines + problems])
    if piece.size:
        yield piece


def _lines(path: Path, encoding: str | None) -> Iterator[Line | InputError]:
    following = 1
    try:
        # A folder comes here only if it cannot be listed, and opening it gives the cause.
        if stat.S_IFMT((before := path.stat()).st_mode) not in (stat.S_IFREG, stat.S_IFDIR):
            raise InputError(path, 1, "this is not a regular file.")
        for line in filter(None, scan_lines(path, encoding, advice=ENCODING_ADVICE)):
            yield line
            following += 1
        after = path.stat()
    except (InputError, OSError) as error:
        at, cause = (error.line, error.cause) if isinstance(error, InputError) else (following, f"{error.strerror}.")
        yield InputError(path, at, f"{cause} Nothing was read from line {following} on.")
    else:
        if (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
            raise ValueError(f"{path} changed while it was being read.")


def _records(lines: Iterable[Line | InputError], formats: Formats) -> Iterator[Sequence[Line | InputError]]:
    """Lines that belong together. In plain text, a bad line takes no other with it."""
    if formats.input == "conllu":
        yield from _blocks(lines)
        return
    for is_bad, own in groupby(lines, lambda line: isinstance(line, InputError)):
        if formats.input == "text" and not is_bad:
            yield from filter(None, group_text(cast(Iterable[Line], own), unwrap=formats.unwrap))
        else:
            yield from ([line] for line in own)


def _blocks(lines: Iterable[Line | InputError]) -> Iterator[list[Line | InputError]]:
    block: list[Line | InputError] = []
    size, was_blank = 0, False
    for line in lines:
        text = line.cause if isinstance(line, InputError) else line[1]
        if block and (was_blank or size + len(text) > LONGEST_LINE):
            yield block
            block, size = [], 0
        block.append(line)
        size, was_blank = size + len(text), text.isspace()
    if block:
        yield block
