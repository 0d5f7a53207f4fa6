"""The kinds of input that `synsem parse` reads, each as records to analyse."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..pipeline.reading import LONGEST_SENTENCE
from ..pipeline.writing import write_sentence_starts
from .conllu_reader import Block, read_blocks
from .files import InputError, Line

ANALYSIS_FIELD = "sentences"


@dataclass
class Record:
    text: str | Doc
    fields: dict[str, Any] = field(default_factory=dict)  # of a JSON line, to be passed through
    block: Block | None = None  # of a CoNLL-U file, whose comments and notes are kept


class RecordReader:
    """Each method takes a file's lines, and passes on the Nones among them, which mean that input has paused."""

    def __init__(self, nlp: Language, path: Path, text_field: str) -> None:
        self._nlp, self._path, self._field = nlp, path, text_field

    def text(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        """Each line with the blank lines after it, which have no word of their own to be noted on."""
        held = ""
        for line in lines:
            if held and (not line or not line[1].isspace() or len(held) + len(line[1]) > self._nlp.max_length):
                yield Record(held)
                held = ""
            if line:
                held += line[1]
            else:
                yield None
        if held:
            yield Record(held)

    def sentences(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        return (line and Record(self._one_sentence(line[0], self._nlp.tokenizer(line[1]))) for line in lines)

    def words(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        return (line and Record(self._given(line[0], line[1].split())) for line in lines)

    def conllu(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        for block in read_blocks(self._path, lines):
            if block is None:
                yield None
            else:
                words = [columns[1] for _, columns in block.rows]
                yield Record(self._given(block.rows[0][0], words, block.spaces()), block=block)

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
        return Record(fields[self._field], fields)

    def _given(self, number: int, words: list[str], spaces: list[bool] | None = None) -> Doc:
        spaces = spaces or [word < len(words) - 1 for word in range(len(words))]
        return self._one_sentence(number, Doc(self._nlp.vocab, words=words, spaces=spaces))

    def _one_sentence(self, number: int, doc: Doc) -> Doc:
        if (length := len("".join(doc.text.split()))) > LONGEST_SENTENCE:
            cause = f"the sentence has {length:,} characters, and the limit is {LONGEST_SENTENCE:,}."
            raise InputError(self._path, number, cause)
        if len(doc):
            write_sentence_starts(doc, [0])
        return doc
