"""Writing CoNLL-U from which the text can be rebuilt to the character."""

from collections.abc import Iterator
from itertools import compress, count
from operator import ne

from spacy.tokens import Doc

from ..corpus.conllu_reader import FORM, MISC
from ..corpus.records import Record
from ..corpus.words import Words
from .conllu_columns import escape, fill_in_placeholders, format_rows, join_notes, word_columns
from .formats import Analysed
from .reannotation import reannotate
from .sentence_ids import SentenceIds


def write_conllu(analysed: Analysed) -> Iterator[str]:
    writer = ConlluWriter()
    return (writer.format(doc, record) for doc, record in analysed)


class ConlluWriter:
    """White space is not a word: it goes into SpacesBefore and SpacesAfter."""

    def __init__(self) -> None:
        self._ids, self._before = SentenceIds(), ""

    def format(self, doc: Doc, record: Record | None = None) -> str:
        record = record or Record(doc)
        if record.block:
            return reannotate(record.block, doc, *self._ids.take([record.origin]), origin=record.origin)
        words = Words(doc)
        text, (starts, ends) = words.text(), words.offsets()
        if not starts:
            self._before += text
            return ""
        columns, following = word_columns(words), [*starts[1:], len(text)]
        spacing, spaced = ["SpaceAfter=No"] * len(starts), columns[FORM].copy()
        for at in compress(count(), map(ne, ends, following)):
            gap = text[ends[at] : following[at]]
            spacing[at], spaced[at] = "" if gap == " " else f"SpacesAfter={escape(gap)}", f"{spaced[at]} "
        if before := self._before + text[: starts[0]]:
            spacing[0], self._before = join_notes(f"SpacesBefore={escape(before)}", spacing[0]), ""
        for at in compress(count(), columns[MISC]):
            spacing[at] = join_notes(columns[MISC][at], spacing[at])
        columns[MISC] = spacing
        placeholders = [fill_in_placeholders(columns, *sentence) for sentence in words.sentences]
        rows, origins, lines = format_rows(columns), record.origins(words), []
        sentences = zip(words.sentences, self._ids.take(origins), origins, placeholders, strict=True)
        for (first, after), name, origin, comments in sentences:
            lines.append(f"# sent_id = {name}\n# origin = {origin}" if origin else f"# sent_id = {name}")
            lines += [f"# text = {''.join(spaced[first:after]).rstrip(' ')}", *comments, *rows[first:after], ""]
        return "\n".join(lines) + "\n"
