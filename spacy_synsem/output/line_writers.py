"""Writing one sentence a line, with spaces between its words."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from spacy.attrs import POS, TAG

from ..conventions.search_terms import placed_terms
from ..corpus.words import Words
from .formats import Analysed
from .spacing import each_on_one_line

_NO_BREAK_SPACE = "\xa0"  # inside a word, so that spaces part the words


def write_words(analysed: Analysed) -> Iterator[str]:
    return write_lines(analysed, lambda words: _lines(words, words.texts))


def write_tagged(analysed: Analysed) -> Iterator[str]:
    def tagged(words: Words) -> list[str]:
        columns = zip(words.texts, words.labels(POS), words.labels(TAG), strict=True)
        return _lines(words, [f"{text}/{upos or xpos}" for text, upos, xpos in columns])

    return write_lines(analysed, tagged)


def write_search(analysed: Analysed) -> Iterator[str]:
    def terms(words: Words) -> list[str]:
        starts, found = words.sentence_offsets(), list[list[str]]([] for _ in words.sentences)
        for offset, term in placed_terms(words.doc):
            found[bisect_right(starts, offset) - 1].append(term)
        return [" ".join(each_on_one_line(own, _NO_BREAK_SPACE)) for own in found]

    return write_lines(analysed, terms)


def _lines(words: Words, items: list[str]) -> list[str]:
    """`items` has one for each word."""
    items = each_on_one_line(items, _NO_BREAK_SPACE)
    return [" ".join(items[first:after]) for first, after in words.sentences]


def write_lines(analysed: Analysed, show: Callable[[Words], list[str]]) -> Iterator[str]:
    """`show` gives a line for each sentence."""
    for doc, record in analysed:
        words = Words(doc, tags_only=True)
        lines = show(words)
        if not lines and not isinstance(record.text, str):  # with one sentence a line, the lines stay in step
            lines = [""]
        if record.origin:
            origins = record.origins(words) or [record.origin] * len(lines)
            lines = [f"{origin}\t{line}" for origin, line in zip(origins, lines, strict=True)]
        if lines:
            yield "\n".join(lines) + "\n"
