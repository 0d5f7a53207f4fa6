"""The formats that `synsem parse` writes. To add one, write a function like `write_words` and list it here."""

from collections.abc import Iterable, Iterator
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..corpus.records import Record

Analysed = Iterable[tuple["Doc", "Record"]]
ANALYSIS_FIELD = "sentences"


class Format(NamedTuple):
    writer: str  # named, so that `--help` need not import spaCy
    extension: str  # of a large job's shards
    field: str = ""  # that it adds to a JSON line

    def write(self, analysed: Analysed) -> Iterator[str]:
        """Turns analysed records into pieces of text."""
        return resolve_name(f"{__package__}.{self.writer}")(analysed)


FORMATS = {
    "conllu": Format("conllu_writer:write_conllu", "conllu"),
    "words": Format("line_writers:write_words", "txt"),
    "tagged": Format("line_writers:write_tagged", "txt"),
    "search": Format("line_writers:write_search", "txt"),
    "tsv": Format("tsv_writer:write_tsv", "tsv"),
    "jsonl": Format("jsonl_writer:write_jsonl", "jsonl", ANALYSIS_FIELD),
    "roles": Format("jsonl_writer:write_roles", "jsonl", ANALYSIS_FIELD),
    "html": Format("html_writer:write_html", "html"),
}
