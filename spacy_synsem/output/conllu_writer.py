"""Writing CoNLL-U from which the text can be rebuilt to the character."""

from collections.abc import Iterator

from spacy.tokens import Doc

from ..corpus.conllu_reader import FORM, MISC
from ..corpus.records import Record
from ..corpus.words import Words
from .conllu_columns import escape, format_sentence, join_notes, word_columns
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
        text, starts = words.text(), words.starts
        if not words:
            self._before += text
            return ""
        columns = word_columns(words)
        gaps = [text[end:start] for end, start in zip(words.ends(), [*starts[1:], len(text)], strict=True)]
        spacing = [_spacing(gap) if gap else "SpaceAfter=No" for gap in gaps]
        if before := self._before + text[: starts[0]]:
            spacing[0], self._before = join_notes(f"SpacesBefore={escape(before)}", spacing[0]), ""
        columns[MISC] = [join_notes(own, gap) if own else gap for own, gap in zip(columns[MISC], spacing, strict=True)]
        spaced = [f"{form} " if gap else form for form, gap in zip(columns[FORM], gaps, strict=True)]
        origins, blocks = record.origins([starts[first] for first, _ in words.sentences]), []
        for name, origin, (first, after) in zip(self._ids.take(origins), origins, words.sentences, strict=True):
            comments = [f"# sent_id = {name}", f"# text = {''.join(spaced[first:after]).rstrip(' ')}"]
            if origin:
                comments.insert(1, f"# origin = {origin}")
            blocks.append(format_sentence(comments, [column[first:after] for column in columns]))
        return "".join(blocks)


def _spacing(gap: str) -> str:
    return "" if gap == " " else f"SpacesAfter={escape(gap)}"
