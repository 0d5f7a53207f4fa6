"""Join Universal NER's entities to a treebank that has the same sentences, under OntoNotes' labels."""

import argparse
import sys
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.training import iob_to_biluo
from spacy.training.iob_utils import tags_to_entities
from spacy.vocab import Vocab

from spacy_synsem.corpus.docbin import read_docs, write_docs

from .place_labels import PlaceLabeller
from .word_lists import read_word_list

Rows = list[tuple[str, str]]  # a sentence's words, each with its IOB2 tag


def read_universal_ner(path: Path) -> list[Rows]:
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    rows = ([line.split("\t") for line in block.splitlines() if not line.startswith("#")] for block in blocks)
    return [[(row[1], row[2]) for row in own] for own in rows]


def add_entities(docs: Sequence[Doc], sentences: Sequence[Rows], label_place: Callable[[str], str]) -> None:
    """By order, since the sentence ids differ. Words are compared by length, since the scripts may differ."""
    if len(docs) != len(sentences):
        raise ValueError(f"The treebank has {len(docs):,} sentences, and the entities have {len(sentences):,}.")
    for number, (doc, rows) in enumerate(zip(docs, sentences, strict=True), 1):
        if [len(token) for token in doc] != [len(word) for word, _ in rows]:
            raise ValueError(f"Sentence {number} has other words than the treebank's: {doc.text}")
        entities: list[Span] = []
        for label, first, last in tags_to_entities(iob_to_biluo([tag for _, tag in rows])):
            if label == "LOC":
                place = doc[first : last + 1]
                label = entities[-1].label_ if _is_gloss(place, entities) else label_place(place.text)
            entities.append(Span(doc, first, last + 1, "PERSON" if label == "PER" else label))
        doc.set_ents(entities, default="outside")


def _is_gloss(place: Span, earlier: Sequence[Span]) -> bool:
    """Whether it spells the place just before it in Latin letters, as in 于维西车站（Juvisy）."""
    follows_place = bool(earlier) and earlier[-1].label_ in ("GPE", "LOC") and place.start - earlier[-1].end <= 3
    return follows_place and not any(unicodedata.east_asian_width(character) == "W" for character in place.text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="a .spacy file")
    parser.add_argument("entities", type=Path, help="an .iob2 file of Universal NER")
    parser.add_argument("lists", type=Path, help="the folder of word lists")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    docs = list(read_docs(options.treebank, Vocab()))
    words = (
        entry.word for name in ("jieba.txt", "THUOCL_diming.txt") for entry in read_word_list(options.lists / name)
    )
    try:
        add_entities(docs, read_universal_ner(options.entities), PlaceLabeller(words))
    except ValueError as error:
        sys.exit(f"{options.entities}: {error}")
    print(f"Wrote {write_docs(docs, options.output):,} Docs to {options.output}")


if __name__ == "__main__":
    main()
