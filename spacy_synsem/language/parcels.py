"""Docs on their way back from the workers of `nlp.pipe(n_process=...)`.

spaCy serializes each Doc token by token, which costs a sixth as much as analysing it. A batch travels as one
array instead, in the context of an otherwise empty Doc.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDS
from spacy.tokens import Doc
from spacy.vocab import Vocab

_STRINGS = ["LEMMA", "NORM", "TAG", "DEP", "MORPH", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
_NAMES = ["ORTH", "SPACY", *_STRINGS, "POS", "HEAD", "SENT_START", "ENT_IOB"]
_COLUMNS = np.array([IDS[name] for name in _NAMES])
_ANNOTATION = slice(2, None)


class _Parcel(NamedTuple):
    table: np.ndarray  # the tokens of all the plain Docs
    strings: list[str]
    docs: list[tuple[int | bytes, Any]]  # each one's length or else its bytes, and its context


def pack(docs: Iterable[Doc]) -> Iterator[Doc]:
    if not (docs := list(docs)):
        return
    vocab, columns = docs[0].vocab, _COLUMNS.tolist()
    tables = [doc.to_array(columns) for doc in docs if _is_plain(doc)]
    table = np.concatenate([np.zeros((0, len(columns)), np.uint64), *tables])
    hashes = np.unique(table[:, [_NAMES.index(name) for name in ("ORTH", *_STRINGS)]])
    contents = [(len(doc) if _is_plain(doc) else doc.to_bytes(), doc._context) for doc in docs]
    carrier = Doc(vocab)
    carrier._context = _Parcel(table, [vocab.strings[key] for key in hashes.tolist()], contents)
    yield carrier


def unpack(carriers: Iterable[Doc], vocab: Vocab) -> Iterator[Doc]:
    for table, strings, contents in (carrier._context for carrier in carriers):
        for string in strings:
            vocab.strings.add(string)
        is_used = table[:, _ANNOTATION].any(0) | np.isin(_NAMES[_ANNOTATION], ["HEAD", "DEP"])
        used, annotation = _COLUMNS[_ANNOTATION][is_used].tolist(), table[:, _ANNOTATION][:, is_used]
        words, spaces, start = table[:, 0].tolist(), table[:, 1].tolist(), 0
        for content, context in contents:
            if isinstance(content, bytes):
                doc = Doc(vocab).from_bytes(content)
            else:
                own = slice(start, start := start + content)
                doc = Doc(vocab, words=words[own], spaces=spaces[own]).from_array(used, annotation[own])
            doc._context = context
            yield doc


def _is_plain(doc: Doc) -> bool:
    """Whether its tokens are all that it has."""
    extras = (doc.user_data, doc.spans, doc.cats, doc.tensor.size, doc.sentiment, doc.has_unknown_spaces)
    return not any((*extras, doc.user_hooks, doc.user_span_hooks, doc.user_token_hooks))
