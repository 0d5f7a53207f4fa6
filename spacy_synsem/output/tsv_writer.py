"""Writing a table with one word a row, for spreadsheets and data frames."""

from collections.abc import Iterator
from functools import lru_cache

import regex
from spacy.attrs import DEP, MORPH, POS, TAG

from ..corpus.words import Words
from .formats import Analysed
from .sentence_ids import SentenceIds
from .spacing import on_one_line

# Without the byte order mark, Excel does not read UTF-8.
_HEADER = "\ufeffsentence\tid\tword\tpos\ttag\tfeats\thead\tdep\tentity\n"
_FORMULA = regex.compile("'*[-=+@＝＋－＠]")


def write_tsv(analysed: Analysed) -> Iterator[str]:
    yield _HEADER
    ids = SentenceIds()
    for doc, record in analysed:
        words, rows = Words(doc), []
        texts = [text if text.isalnum() else _cell(text) for text in words.texts]
        upos, xpos, features, relations = [words.labels(own, _cell) for own in (POS, TAG, MORPH, DEP)]
        heads, entities = words.heads(), words.entity_tags("O" * words.has_entities(), _cell)
        names = ids.take(record.origins(words))
        for name, (first, after) in zip(map(_cell, names) if record.origin else names, words.sentences, strict=True):
            rows += [
                f"{name}\t{at - first + 1}\t{texts[at]}\t{upos[at]}\t{xpos[at]}\t{features[at]}\t"
                f"{relations[at] and (heads[at] - first + 1) * (heads[at] != at)}\t{relations[at]}\t{entities[at]}\n"
                for at in range(first, after)
            ]
        yield "".join(rows)


@lru_cache(maxsize=4096)
def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    text = on_one_line(text)
    if _FORMULA.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
