"""Text files in, with errors that say where."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import regex

STANDARD_INPUT = Path("-")
_UNDECODED = regex.compile(r"[\udc80-\udcff]")


class InputError(ValueError):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{'standard input' if path == STANDARD_INPUT else path}, line {line}: {cause}")


def read_lines(path: Path, encoding: str | None = None, *, advice: str = "") -> Iterator[tuple[int, str]]:
    """Numbered lines of UTF-8 or `encoding`, with every kind of line ending as a line feed."""
    is_utf8 = encoding is None or codecs.lookup(encoding).name == "utf-8"
    is_file = path != STANDARD_INPUT
    # Undecodable bytes come through as surrogates, so that the error can name their line.
    source, codec = path if is_file else sys.stdin.fileno(), "utf-8-sig" if is_utf8 else encoding
    with open(source, encoding=codec, errors="surrogateescape", closefd=is_file) as lines:
        for number, line in enumerate(lines, 1):
            if found := _UNDECODED.search(line):
                cause = f"byte 0x{ord(found[0]) & 0xFF:02X} is not {encoding or 'UTF-8'}.{advice}"
                raise InputError(path, number, cause)
            yield number, line


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path to write to, which replaces `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        yield Path(folder, path.name)
        Path(folder, path.name).replace(path)
