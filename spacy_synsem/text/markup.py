"""Markdown and HTML, as far as they bear on sentence breaks."""

from collections.abc import Iterator

import regex

from .characters import LINE_BREAKS

CLOSING_TAG = r"(?:</[A-Za-z][A-Za-z0-9:\-]{0,30}+>|<(?i:br) ?/?>|\[/[a-z]{1,10}\]|-->)"
# These end a sentence as a line break does.
BLOCK_END = r"<(?i:/(?:p|div|h[1-6]|li|t[dhr]|d[dt]|title|caption|blockquote)|br ?/?)>"
FOOTNOTE = r"(?:\[\^\w{1,30}+\]|\[\d[\d,\-–]{0,10}+\](?![(:]))"

_FENCE = regex.compile(r"(?m)^ {0,8}(?:`{3,}+[^`\n]*+|~{3,}+\w*+\r?)$")
_VERBATIM = regex.compile(
    rf"(?<!`)(`{{1,3}}+)(?!`)[^{LINE_BREAKS}]{{1,300}}?(?<!`)\1(?!`)"  # a code span
    rf"|<(?:[A-Za-z!?][A-Za-z0-9\-]{{0,30}}+)(?:[ /][^<>{LINE_BREAKS}]{{0,300}}+)?>"  # a tag, with its attributes
    rf"|!?\[[^\[\]{LINE_BREAKS}]{{0,200}}+\]\([^(){LINE_BREAKS}]{{0,300}}+\)"  # a link or an image
    rf"|\$(?![\d ])[^$。，{LINE_BREAKS}]{{1,200}}+\$"  # a formula
)
_EMPHASIS_MARK = r"\*{1,3}+|_{1,3}+|~~|==|#"
_EMPHASIS = regex.compile(
    rf"({_EMPHASIS_MARK})({_EMPHASIS_MARK}|)(?![\s*_~=#])[^{LINE_BREAKS}]{{1,400}}?(?<!\s)(?P<closer>\2\1)"
)


def verbatim_spans(text: str) -> Iterator[tuple[int, int]]:
    """Code, tags, links and formulas. No stop inside them ends a sentence."""
    yield from fenced_blocks(text)
    yield from (found.span() for found in _VERBATIM.finditer(text))


def fenced_blocks(text: str) -> Iterator[tuple[int, int]]:
    if "```" in text or "~~~" in text:
        fences = _FENCE.finditer(text)
        yield from ((opening.start(), closing.end()) for opening, closing in zip(fences, fences, strict=False))


def emphasis_closers(text: str) -> Iterator[tuple[int, int]]:
    """The second of each pair of marks such as **, which look the same at both ends."""
    return (found.span("closer") for found in _EMPHASIS.finditer(text))
