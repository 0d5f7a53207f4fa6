"""Writing one sentence a line, with spaces between its words."""

from collections.abc import Callable, Iterator

from spacy.attrs import POS, TAG

from ..corpus.words import Words
from .formats import Analysed
from .spacing import each_on_one_line

_NO_BREAK_SPACE = "\xa0"  # inside a word, so that spaces part the words


def write_words(analysed: Analysed) -> Iterator[str]:
    return write_lines(analysed, lambda words: words.texts)


def write_tagged(analysed: Analysed) -> Iterator[str]:
    def tagged(words: Words) -> list[str]:
        columns = zip(words.texts, words.labels(POS), words.labels(TAG), strict=True)
        return [f"{text}/{upos or xpos}" for text, upos, xpos in columns]

    return write_lines(analysed, tagged)


def write_lines(analysed: Analysed, show: Callable[[Words], list[str]]) -> Iterator[str]:
    """`show` gives an item for each word."""
    for doc, record in analysed:
        words = Words(doc, tags_only=True)
        items = each_on_one_line(show(words), _NO_BREAK_SPACE)
        lines = [" ".join(items[first:after]) for first, after in words.sentences]
        if not lines and not isinstance(record.text, str):  # with one sentence a line, the lines stay in step
            lines = [""]
        if record.origin:
            origins = record.origins(words) or [record.origin] * len(lines)
            lines = [f"{origin}\t{line}" for origin, line in zip(origins, lines, strict=True)]
        if lines:
            yield "\n".join(lines) + "\n"
