"""Reading an annotated corpus in any of the formats."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..search.sentences import LONGEST_SENTENCE
from .conllu_reader import conllu_entries, conllx_entries
from .ctb import ctb_entries
from .docbin import read_docs
from .entity_reader import entity_entries
from .files import ENCODING_ADVICE, InputError, InputWarning, list_files, read_lines, scan_lines
from .iob import ENTITY_FORMATS
from .line_readers import pku_entries, sighan_entries, word_tag_entries

_READERS = {
    "conllu": conllu_entries,
    "conllx": conllx_entries,
    "pku": pku_entries,
    "word_tag": word_tag_entries,
    "sighan": sighan_entries,
    **dict.fromkeys(ENTITY_FORMATS, entity_entries),
}
_SKIPS_SHOWN = 10
_MOST_SKIPPED = 0.05  # of a corpus. More than that, and the format or the encoding is the likelier fault


class Placed(NamedTuple):
    place: str  # for messages
    doc: Doc


def read_corpus(paths: Iterable[Path], vocab: Vocab, format: str = "conllu", encoding: str | None = None) -> list[Doc]:
    return [doc for _, doc in read_placed(paths, vocab, format, encoding)]


def read_placed(
    paths: Iterable[Path], vocab: Vocab, format: str = "conllu", encoding: str | None = None
) -> Iterator[Placed]:
    """The Docs of these files and folders. A `.spacy` or entity file is known by its suffix, whatever the format."""
    paths, count, skipped = list(paths), 0, []
    for path in paths:
        for file in list_files(path):
            for placed in _read_file(file, vocab, format, encoding):
                if isinstance(placed, InputError):
                    skipped.append(placed)
                else:
                    count += 1
                    yield placed
    if skipped:
        _report_skipped(skipped, count)
    if not count:
        raise ValueError(f"{paths[0]} holds no sentence.")


def _read_file(path: Path, vocab: Vocab, format: str, encoding: str | None) -> Iterator[Placed | InputError]:
    if path.suffix == ".spacy":
        yield from (Placed(f"{path}, Doc {number}", doc) for number, doc in enumerate(read_docs(path, vocab), 1))
        return
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    format = suffix if suffix in ENTITY_FORMATS else format
    if format == "ctb":
        entries = ctb_entries(path, filter(None, scan_lines(path, encoding, advice=ENCODING_ADVICE)))
    else:
        entries = _READERS[format](path, read_lines(path, encoding, advice=ENCODING_ADVICE))
    for entry in entries:
        if isinstance(entry, InputError):
            yield entry
            continue
        if entry.is_sentence:
            check_length(path, entry.line, "".join(entry.words))
        yield Placed(f"{path}, line {entry.line}", entry.to_doc(vocab))


def _report_skipped(skipped: list[InputError], read: int) -> None:
    share = f"{len(skipped):,} of {len(skipped) + read:,} trees"
    if not read or len(skipped) > max(_SKIPS_SHOWN, _MOST_SKIPPED * read):
        raise ValueError(f"{skipped[0]} In all, {share} are broken, which is too many to skip.")
    for error in skipped[:_SKIPS_SHOWN]:
        warnings.warn(f"{error} The tree is skipped.", InputWarning, stacklevel=2)
    warnings.warn(f"Skipped {share}.", InputWarning, stacklevel=2)


def check_length(path: Path, line: int, sentence: str) -> None:
    if (length := len("".join(sentence.split()))) > LONGEST_SENTENCE:
        raise InputError(path, line, f"the sentence has {length:,} characters, and the limit is {LONGEST_SENTENCE:,}.")
