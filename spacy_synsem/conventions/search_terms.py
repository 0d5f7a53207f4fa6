"""The terms under which a search engine should index a text."""

from collections.abc import Iterator
from functools import lru_cache

import regex
from spacy.tokens import Doc

from ..text.folding import fold
from ..tokens.docs import read_docs
from ..tokens.table import END, FLAGS, START
from .levels import join_long_words
from .lexicon import word_class
from .short_words import short_words

_LONG_HAN_WORD = regex.compile(r"\p{Han}{3,}")


def search_terms(doc: Doc) -> list[str]:
    """Each word, after its parts and before the long word that it ends, as written. Punctuation is left out."""
    return [term for _, term in placed_terms(doc)]


def placed_terms(doc: Doc) -> Iterator[tuple[int, str]]:
    """Each term, with the offset of the word that it belongs to."""
    table = read_docs([doc])
    table.rows[:, FLAGS] = 0  # a word of the user's dictionary is still part of the name around it
    long_starts = {end: start for start, end in join_long_words(table).rows[:, [START, END]].tolist()}
    for token in doc:
        parts, start, end = short_words(token), token.idx, token.idx + len(token)
        terms = [pair for part in parts for pair in _pairs(part.text)]
        terms += [part.text for part in parts] if len(parts) > 1 else []
        terms.append(token.text)
        if long_starts.get(end, start) < start:
            terms.append(table.text[long_starts[end] : end])
        for term in terms:
            if any(map(str.isalnum, term)):
                yield start, "".join(map(str.strip, term.splitlines()))  # a wrapped line may break inside a word


@lru_cache(16384)
def _pairs(word: str) -> tuple[str, ...]:
    """The dictionary words of two characters in a longer word. In an unknown word, which a query may well have cut
    otherwise, every two characters in a row."""
    if not _LONG_HAN_WORD.fullmatch(word):
        return ()
    is_unknown, pairs = word_class(fold(word)) == "no", (word[start : start + 2] for start in range(len(word) - 1))
    return tuple(pair for pair in pairs if is_unknown or word_class(fold(pair)) != "no")
