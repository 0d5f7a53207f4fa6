"""Reading text files, with errors that say where, and writing any file atomically."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
import webencodings

from .encodings import find_encoding

STANDARD_INPUT = Path("-")
LONGEST_LINE = 1_000_000  # spaCy's own limit on a text
ENCODING_ADVICE = " Name the file's encoding with --encoding."
_BLOCK = 32_768
_UNDECODED = regex.compile(r"[\udc80-\udcff]")

Line = tuple[int, str]


class InputError(ValueError):
    def __init__(self, path: Path, line: int, cause: str, text: str = "\ufffd\n") -> None:
        """`text` is what can be made out of a line that cannot be read."""
        super().__init__(path, line, cause, text)
        self.path, self.line, self.cause, self.text = path, line, cause, text

    def __str__(self) -> str:
        return f"{'standard input' if self.path == STANDARD_INPUT else self.path}, line {self.line}: {self.cause}"


class InputWarning(UserWarning):
    """Part of a file was skipped, or may have been meant otherwise."""


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, which before Python 3.13 raises RuntimeError on a loop of links."""
    return Path(os.path.realpath(path))


def list_files(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The file itself, or all those under a folder but for hidden ones, in a fixed order."""
    try:
        children = sorted(path.iterdir(), key=lambda child: child.name) if path != STANDARD_INPUT else None
    except OSError:  # no folder, or one whose fault is reported when it is read
        children = None
    if children is None:
        yield path
    elif (folder := real_path(path)) not in above:  # a link may lead back up
        for child in children:
            if not child.name.startswith("."):
                yield from list_files(child, (*above, folder))


def read_lines(path: Path, encoding: str | None = None, *, advice: str = "") -> Iterator[Line]:
    return (line for line in read_arriving_lines(path, encoding, advice=advice) if line)


def read_arriving_lines(path: Path, encoding: str | None = None, *, advice: str = "") -> Iterator[Line | None]:
    for line in scan_lines(path, encoding, advice=advice):
        if isinstance(line, InputError):
            raise line
        yield line


def scan_lines(path: Path, encoding: str | None = None, *, advice: str = "") -> Iterator[Line | InputError | None]:
    """Numbered lines, with every kind of line ending as a line feed, and None where no more has arrived yet.

    A bad line comes as an error in its place. Damage that leaves the rest unreadable is raised.
    The encoding is the one that a byte order mark names, or else `encoding`, or else UTF-8.
    """
    # Undecodable bytes come through as surrogates, so that the error can name their line.
    decoder = webencodings.IncrementalDecoder(find_encoding(encoding or "utf-8"), "surrogateescape")
    newlines, number, pending = io.IncrementalNewlineDecoder(None, translate=True), 1, ""
    is_overlong = False  # the pending line, which has been reported
    with _open(path) as source:
        while True:
            try:
                block = source.read1(_BLOCK)
                *lines, pending = (pending + newlines.decode(decoder.decode(block, not block), not block)).split("\n")
            except UnicodeDecodeError as error:
                number += error.object[: error.start].decode(error.encoding).count("\n")
                raise InputError(path, number, f"the text is not {error.encoding}: {error.reason}.{advice}") from None
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise InputError(path, number, f"the file is cut short, or is not gzip: {error}.") from None
            if is_overlong and lines:
                lines, is_overlong = lines[1:], False
            lines = [f"{line}\n" for line in lines]
            if is_overlong:
                pending = ""
            elif pending and (not block or len(pending) > LONGEST_LINE):
                lines, pending, is_overlong = [*lines, pending], "", True
            for line in lines:
                if found := _UNDECODED.search(line):
                    cause = f"byte 0x{ord(found[0]) & 0xFF:02X} is not {encoding or 'UTF-8'}.{advice}"
                    yield InputError(path, number, cause, line)
                elif len(line) > LONGEST_LINE:
                    yield InputError(path, number, f"the line is longer than the limit, {LONGEST_LINE:,} characters.")
                else:
                    yield number, line
                number += 1
            if not block:
                return
            if len(block) < _BLOCK and not source.seekable():
                yield None


def _open(path: Path) -> io.BufferedIOBase:
    if path == STANDARD_INPUT:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path to write a file or folder to, which replaces `path` only if all goes well. A link stays a link."""
    if path.is_char_device() or path.is_fifo():  # such as /dev/stdout
        yield path
        return
    path = real_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Hidden, so that what a crash leaves is never read as part of a corpus.
    with TemporaryDirectory(prefix=".synsem", dir=path.parent) as folder:
        yield (temporary := Path(folder, path.name))
        if temporary.is_file():
            with temporary.open("ab") as file:
                os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
