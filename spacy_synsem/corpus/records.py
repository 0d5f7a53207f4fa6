"""The kinds of input that `synsem parse` reads, each as records to analyse."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from .conllu_reader import Block, read_blocks
from .files import InputError, Line
from .readers import check_length

ANALYSIS_FIELD = "sentences"
_UNSAFE_IN_A_NAME = regex.compile(r"[\s\p{C}%]")


class Origin(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass
class Record:
    text: str | Doc
    origin: Origin | None = None  # if the output is to show it
    fields: dict[str, Any] = field(default_factory=dict)  # of a JSON line, to be passed through
    block: Block | None = None  # of a CoNLL-U file, whose comments and notes are kept


class RecordReader:
    """Each method takes a file's lines, and passes on the Nones among them, which mean that input has paused."""

    def __init__(self, nlp: Language, path: Path, text_field: str, *, traced: bool = False) -> None:
        self._nlp, self._path, self._field = nlp, path, text_field
        self._name = _UNSAFE_IN_A_NAME.sub(_percent_escape, path.as_posix()) if traced else None

    def text(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        """Each line with the blank lines after it, which have no word of their own to be noted on."""
        held, number = "", 0
        for line in lines:
            if held and (not line or not line[1].isspace() or len(held) + len(line[1]) > self._nlp.max_length):
                yield Record(held, self._origin(number))
                held = ""
            if line:
                held, number = held + line[1], number if held else line[0]
            else:
                yield None
        if held:
            yield Record(held, self._origin(number))

    def sentences(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        return (line and self._one_sentence(line[0], self._nlp.tokenizer(line[1])) for line in lines)

    def words(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        return (line and self._given(line[0], line[1].split()) for line in lines)

    def conllu(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        for block in read_blocks(self._path, lines):
            yield self._given(block.rows[0][0], block.column(1), block) if block else None

    def jsonl(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        return (line and self._json_record(*line) for line in lines if not (line and line[1].isspace()))

    def _json_record(self, number: int, line: str) -> Record:
        try:
            fields = json.loads(line)
            json.dumps(fields, ensure_ascii=False).encode()  # an escape may stand for half a character
        except (ValueError, RecursionError) as error:
            raise InputError(self._path, number, f"the line is not valid JSON: {error}") from None
        if not isinstance(fields, dict) or not isinstance(fields.get(self._field), str):
            raise InputError(self._path, number, f"the record has no text in {self._field!r}. Name it with --field.")
        if ANALYSIS_FIELD in fields:
            raise InputError(self._path, number, f"the record has a field {ANALYSIS_FIELD!r}, which is the output's.")
        return Record(fields[self._field], self._origin(number), fields)

    def _given(self, number: int, words: list[str], block: Block | None = None) -> Record:
        spaces = block.spaces() if block else [word < len(words) - 1 for word in range(len(words))]
        return self._one_sentence(number, Doc(self._nlp.vocab, words=words, spaces=spaces), block)

    def _one_sentence(self, number: int, doc: Doc, block: Block | None = None) -> Record:
        check_length(self._path, number, doc.text)
        if len(doc):
            doc.from_array([SENT_START], np.where(np.arange(len(doc)), -1, 1).astype(np.uint64))
        return Record(doc, self._origin(number), block=block)

    def _origin(self, line: int) -> Origin | None:
        return Origin(self._name, line) if self._name else None


def _percent_escape(found: regex.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogateescape"))
