"""Text files in, with errors that say where."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
import webencodings

STANDARD_INPUT = Path("-")
LONGEST_LINE = 1_000_000  # spaCy's own limit on a text
_BLOCK = 32_768
_UNDECODED = regex.compile(r"[\udc80-\udcff]")

Line = tuple[int, str]


class InputError(ValueError):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{'standard input' if path == STANDARD_INPUT else path}, line {line}: {cause}")


def read_lines(path: Path, encoding: str | None = None, *, advice: str = "") -> Iterator[Line]:
    return (line for line in read_arriving_lines(path, encoding, advice=advice) if line)


def read_arriving_lines(path: Path, encoding: str | None = None, *, advice: str = "") -> Iterator[Line | None]:
    """Numbered lines, with every kind of line ending as a line feed, and None where no more has arrived yet.

    The encoding is the one that a byte order mark names, or else `encoding`, or else UTF-8.
    """
    # Undecodable bytes come through as surrogates, so that the error can name their line.
    decoder = webencodings.IncrementalDecoder(encoding or "utf-8", "surrogateescape")
    newlines, number, pending = io.IncrementalNewlineDecoder(None, translate=True), 1, ""
    is_file = path != STANDARD_INPUT
    with io.FileIO(path if is_file else sys.stdin.fileno(), closefd=is_file) as source:
        while True:
            block = source.read(_BLOCK)
            try:
                *lines, pending = (pending + newlines.decode(decoder.decode(block, not block), not block)).split("\n")
            except UnicodeDecodeError as error:
                number += error.object[: error.start].decode(error.encoding).count("\n")
                raise InputError(path, number, f"the text is not {error.encoding}: {error.reason}.{advice}") from None
            for line in [f"{line}\n" for line in lines] + [pending] * (not block or len(pending) > LONGEST_LINE):
                if found := _UNDECODED.search(line):
                    cause = f"byte 0x{ord(found[0]) & 0xFF:02X} is not {encoding or 'UTF-8'}.{advice}"
                    raise InputError(path, number, cause)
                if len(line) > LONGEST_LINE:
                    raise InputError(path, number, f"the line is longer than the limit, {LONGEST_LINE:,} characters.")
                if line:
                    yield number, line
                    number += 1
            if not block:
                return
            if len(block) < _BLOCK and not source.seekable():
                yield None


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path to write to, which replaces `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        yield Path(folder, path.name)
        Path(folder, path.name).replace(path)
