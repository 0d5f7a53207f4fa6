"""The teacher's labels on disk: offsets and label numbers, without the text.

A file is a NumPy archive. It has one row of `sentences` a sentence (file, passage, start, words,
CRC-32 of the text), and one row of `tokens` a token (length, trailing space, UPOS, XPOS, distance
to the head, relation, entity). Files, tags and relations are numbers into `names`, and entities
into `ENTITY_TAGS`. In format 1, `tokens` has one column a token, and no entities.
"""

import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from spacy.attrs import DEP, HEAD, POS, TAG
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from spacy_synsem.corpus.files import written_whole

from .raw_text import Excerpt

FORMAT_VERSION = 2
# Dates, numbers and titles come from a grammar, which the student has too.
ENTITY_TAGS = ["O", *(f"{place}-{label}" for label in ("GPE", "LOC", "ORG", "PERSON") for place in "BI")]
_ENTITY_NUMBERS = {tag: number for number, tag in enumerate(ENTITY_TAGS)}


def write_labels(path: Path, excerpts: Sequence[Excerpt], docs: Sequence[Doc], teacher: str) -> None:
    names: dict[str, int] = {}

    def number(name: str) -> int:
        return names.setdefault(name, len(names))

    sentences = [
        (number(excerpt.file), excerpt.passage, excerpt.start, len(doc), _checksum(doc.text))
        for excerpt, doc in zip(excerpts, docs, strict=True)
    ]
    tokens = [
        (len(t), len(t.whitespace_), number(t.pos_), number(t.tag_), t.head.i - t.i, number(t.dep_), _entity(t))
        for doc in docs
        for t in doc
    ]
    arrays = {
        "format": np.array(FORMAT_VERSION),
        "teacher": np.array(teacher),
        "names": np.array(list(names)),
        "sentences": np.array(sentences, dtype=np.uint32),
        "tokens": np.array(tokens, dtype=np.int16),
    }
    # bzip2 packs a token's row, whose fields predict each other, in half the space of NumPy's own deflate.
    with written_whole(path) as temporary, zipfile.ZipFile(temporary, "w", zipfile.ZIP_BZIP2) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)


def holds_labels(path: Path, excerpts: Sequence[Excerpt], teacher: str) -> bool:
    """Whether the file has this teacher's labels for these very sentences."""
    with np.load(path) as labels:
        checksums = labels["sentences"][:, -1].tolist()
        return str(labels["teacher"]) == teacher and checksums == [_checksum(excerpt.text) for excerpt in excerpts]


def read_labels(path: Path, passages: Mapping[str, list[str]], vocab: Vocab) -> Iterator[Doc]:
    with np.load(path) as labels:
        if labels["format"] > FORMAT_VERSION:
            raise ValueError(f"{path} has format {labels['format']}, and this project reads {FORMAT_VERSION}.")
        names, sentences, tokens = labels["names"].tolist(), labels["sentences"], labels["tokens"].astype(np.int64)
        fields = tokens if labels["format"] == 1 else tokens.T
    hashes = np.array([vocab.strings.add(name) for name in names], dtype=np.uint64)
    by_sentence = np.split(fields, sentences[:-1, 3].cumsum(), axis=1)
    for (file, passage, start, _, checksum), own in zip(sentences.tolist(), by_sentence, strict=True):
        lengths, spaces, upos, xpos, distances, relations, *entities = own
        text, ends = passages[names[file]][passage], start + (lengths + spaces).cumsum()
        if _checksum(text[start : ends[-1]]) != checksum:
            raise ValueError(f"{path} was made from other text than passage {passage} of {names[file]}.")
        words = [text[end - length : end] for end, length in zip(ends - spaces, lengths, strict=True)]
        tags = [ENTITY_TAGS[number] for number in entities[0]] if entities else None
        columns = np.column_stack([hashes[upos], hashes[xpos], distances.astype(np.uint64), hashes[relations]])
        doc = Doc(vocab, words=words, spaces=spaces.astype(bool).tolist(), ents=tags)
        yield doc.from_array([POS, TAG, HEAD, DEP], columns)


def _entity(token: Token) -> int:
    return _ENTITY_NUMBERS.get(f"{token.ent_iob_}-{token.ent_type_}", 0)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
