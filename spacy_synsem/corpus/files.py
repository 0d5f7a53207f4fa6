"""Text files in, with errors that say where."""

import io
import os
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


def read_lines(path: Path, encoding: str = "utf-8-sig") -> Iterator[tuple[int, str]]:
    """Numbered lines, each ending in a line feed whatever the file's line ending (but for the last)."""
    with open(sys.stdin.fileno() if path == STANDARD_INPUT else path, "rb", closefd=path != STANDARD_INPUT) as raw:
        for number, line in enumerate(io.TextIOWrapper(raw, encoding, errors="surrogateescape"), 1):
            if found := _UNDECODED.search(line):
                raise InputError(path, number, f"byte 0x{ord(found[0]) & 0xFF:02X} is not valid in this encoding.")
            yield number, line


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path to write to, which replaces `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        yield Path(folder, path.name)
        os.replace(Path(folder, path.name), path)
