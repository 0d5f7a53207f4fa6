"""The SGML around the Chinese Treebank's sentences, in its bracketed, tagged and segmented files alike."""

from collections.abc import Iterable, Iterator

import regex

from .files import Line

_METADATA = "PREAMBLE|HEADER|DOCNO|DOCID|DOCTYPE|DATE/TIME|DATE_?TIME|DATE|END_?TIME|SRCID|CTBID|POSTER|POSTDATE"
_CONTAINERS = "DOC|BODY|TEXT|HEADLINE|DATELINE|TURN|POST|P|S|seg|segment|su|msg"
_ATTRIBUTES = r"(?:[ \t][^<>\n]*+)?>"
_KNOWN_TAG = rf"</?(?i:{_METADATA}|{_CONTAINERS}){_ATTRIBUTES}"
_NAME = r"[A-Za-z?!][A-Za-z0-9_/.-]*+"
_IS_SGML = regex.compile(rf"[ \t]*+{_KNOWN_TAG}")
_MARKUP = regex.compile(
    r"\([^\s()]++[ \t]++[^\s()]++[ \t]*+\)(*SKIP)(*FAIL)"  # a word may look like a tag: (NN <p>)
    rf"|<((?i:{_METADATA})){_ATTRIBUTES}(?s:(?!<(?i:S|seg|TEXT)\b|<\1).)*?</\1>"
    rf"|{_KNOWN_TAG}(?![_/]\w)"
    # An unknown element counts only where no word of a sentence could stand.
    rf"|^[ \t]*+<({_NAME}){_ATTRIBUTES}(?![ \t]*\()[^<>\n]*+</\2>[ \t]*+$"
    rf"|(?=<)(?<=^[ \t]*|[)>][ \t]*)</?{_NAME}{_ATTRIBUTES}(?=[ \t]*+(?:[(<]|$))",
    regex.MULTILINE,
)


def split_at_markup(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The stretches of text between tags, without blank lines, headers and dates. The lines must be a whole file's."""
    text, position, number = "".join(line for _, line in lines), 0, 1
    for start, end in [*(found.span() for found in _MARKUP.finditer(text)), (len(text), len(text))]:
        if stretch := [line for line in enumerate(text[position:start].split("\n"), number) if line[1].strip()]:
            yield stretch
        number += text.count("\n", position, end)
        position = end


def without_markup(lines: Iterable[Line]) -> list[Line]:
    """A file with none of the treebank's tags at the start of a line is left as it is."""
    lines = list(lines)
    if not any(_IS_SGML.match(line) for _, line in lines):
        return lines
    return [line for stretch in split_at_markup(lines) for line in stretch]
