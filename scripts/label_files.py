"""The teacher's labels on disk: offsets and label numbers, without the text.

A file is a NumPy archive. It has one row of `sentences` a sentence (file, passage, start, words,
CRC-32 of the text), and one column of `tokens` a token (length, trailing space, UPOS, XPOS,
distance to the head, relation). Files and labels are numbers into `names`.
"""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from spacy.attrs import DEP, HEAD, POS, TAG
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_synsem.corpus.files import written_whole

from .raw_text import Excerpt

FORMAT_VERSION = 1


def write_labels(path: Path, excerpts: Sequence[Excerpt], docs: Sequence[Doc], teacher: str) -> None:
    names: dict[str, int] = {}

    def number(name: str) -> int:
        return names.setdefault(name, len(names))

    sentences = [
        (number(excerpt.file), excerpt.passage, excerpt.start, len(doc), zlib.crc32(doc.text.encode()))
        for excerpt, doc in zip(excerpts, docs, strict=True)
    ]
    tokens = [
        (len(t), len(t.whitespace_), number(t.pos_), number(t.tag_), t.head.i - t.i, number(t.dep_))
        for doc in docs
        for t in doc
    ]
    with written_whole(path) as temporary:
        np.savez_compressed(
            temporary,
            format=FORMAT_VERSION,
            teacher=teacher,
            names=list(names),
            sentences=np.array(sentences, dtype=np.uint32),
            tokens=np.array(tokens, dtype=np.int16).T.copy(),
        )


def teacher_of(path: Path) -> str:
    with np.load(path) as labels:
        return str(labels["teacher"])


def read_labels(path: Path, passages: dict[str, list[str]], vocab: Vocab) -> Iterator[Doc]:
    with np.load(path) as labels:
        if labels["format"] != FORMAT_VERSION:
            raise ValueError(f"{path} has format {labels['format']}, and this project reads {FORMAT_VERSION}.")
        names, sentences, tokens = labels["names"].tolist(), labels["sentences"], labels["tokens"].astype(np.int64)
    hashes = np.array([vocab.strings.add(name) for name in names], dtype=np.uint64)
    by_sentence = np.split(tokens, sentences[:-1, 3].cumsum(), axis=1)
    for (file, passage, start, _, checksum), own in zip(sentences.tolist(), by_sentence, strict=True):
        lengths, spaces, upos, xpos, distances, relations = own
        text, ends = passages[names[file]][passage], start + (lengths + spaces).cumsum()
        if zlib.crc32(text[start : ends[-1]].encode()) != checksum:
            raise ValueError(f"{path} was made from other text than passage {passage} of {names[file]}.")
        words = [text[end - length : end] for end, length in zip(ends - spaces, lengths, strict=True)]
        columns = np.column_stack([hashes[upos], hashes[xpos], distances.astype(np.uint64), hashes[relations]])
        yield Doc(vocab, words=words, spaces=spaces.astype(bool).tolist()).from_array([POS, TAG, HEAD, DEP], columns)
