"""The kinds of input that `synsem parse` reads, each as records to analyse."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..tokens.docs import unsegmented
from .conllu_reader import FORM, MISC, Block, read_blocks
from .files import InputError, Line
from .iob import tags_in_misc
from .paragraphs import group_text
from .readers import check_length
from .words import Words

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
    json: str = ""  # a JSON line as it stands, so that its fields pass through with every digit
    block: Block | None = None  # of a CoNLL-U file, whose comments and notes are kept

    def origins(self, words: Words) -> Sequence[Origin | None]:
        """By sentence, since the text may be a paragraph of several lines."""
        if not self.origin or self.json or not isinstance(self.text, str) or self.text.count("\n", 0, -1) == 0:
            return [self.origin] * len(words.sentences)
        breaks = accumulate(self.text.count("\n", *stretch) for stretch in pairwise([0, *words.sentence_offsets()]))
        return [Origin(self.origin.file, self.origin.line + count) for count in breaks]


class RecordReader:
    """Each method takes a file's lines, and passes on the Nones among them, which mean that input has paused."""

    def __init__(
        self, nlp: Language, path: Path, text_field: str, *, output_field: str = "", traced: bool = False
    ) -> None:
        """`output_field` is one that the output adds to a JSON line, and that the line therefore may not have."""
        self._nlp, self._path, self._field, self._output_field = nlp, path, text_field, output_field
        self._name = _UNSAFE_IN_A_NAME.sub(_percent_escape, path.as_posix()) if traced else None

    def text(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        for own in group_text(lines, unwrap=unwraps(self._nlp)):
            yield Record("".join([text for _, text in own]), self._origin(own[0][0])) if own else None

    def sentences(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        return (line and self._one_sentence(line[0], unsegmented(self._nlp, line[1])) for line in lines)

    def words(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        return (line and self._given(line[0], line[1].split()) for line in lines)

    def conllu(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        for block in read_blocks(self._path, lines):
            yield self._given(block.rows[0][0], block.column(FORM), block) if block else None

    def jsonl(self, lines: Iterable[Line | None]) -> Iterator[Record | None]:
        return (line and self._json_record(*line) for line in lines if not (line and line[1].isspace()))

    def _json_record(self, number: int, line: str) -> Record:
        try:
            fields = json.loads(line, parse_int=float)  # Python refuses integers of thousands of digits
            if isinstance(text := isinstance(fields, dict) and fields.get(self._field), str):
                text.encode()  # an escape may stand for half a character
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            raise InputError(self._path, number, f"the line is not valid JSON: {cause}.") from None
        if not isinstance(text, str):
            raise InputError(self._path, number, f"the record has no text in {self._field!r}. Name it with --field.")
        if self._output_field and self._output_field in fields:
            cause = f"the record has a field {self._output_field!r}, which is the output's. Rename it."
            raise InputError(self._path, number, cause)
        return Record(text, self._origin(number), line.strip())

    def _given(self, number: int, words: list[str], block: Block | None = None) -> Record:
        spaces = block.spaces() if block else [word < len(words) - 1 for word in range(len(words))]
        entities = tags_in_misc(block.column(MISC)) if block else None
        return self._one_sentence(number, Doc(self._nlp.vocab, words=words, spaces=spaces, ents=entities), block)

    def _one_sentence(self, number: int, doc: Doc, block: Block | None = None) -> Record:
        check_length(self._path, number, doc.text)
        if len(doc):
            doc.from_array([SENT_START], np.where(np.arange(len(doc)), -1, 1).astype(np.uint64))
        return Record(doc, self._origin(number), block=block)

    def _origin(self, line: int) -> Origin | None:
        return Origin(self._name, line) if self._name else None


def unwraps(nlp: Language) -> bool:
    """Whether the pipeline reads across line breaks, and so needs whole paragraphs."""
    return getattr(nlp.tokenizer, "unwrap", False)


def _percent_escape(found: regex.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogateescape"))
