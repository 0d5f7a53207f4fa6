"""Sentence breaks, by rule."""

from collections.abc import Iterator

import regex

from .characters import CLOSERS, CLUSTER, FILLER, LINE_BREAKS, STOPS, STRONG_STOPS, VISIBLE
from .dots import is_full_stop
from .markup import BLOCK_END, CLOSING_TAG, FOOTNOTE, emphasis_closers, verbatim_spans

LONGEST_PIECE = 200

_ANY_CANDIDATE = regex.compile(rf"[{LINE_BREAKS}{STOPS}<]")
# The ! of an image is no stop.
_CANDIDATE = regex.compile(
    rf"(?P<line>[{LINE_BREAKS}]|{BLOCK_END})|(?P<stops>(?:(?!!\[[^\[\]]{{0,200}}+\]\()[{STOPS}])++)"
)
_CLOSER = regex.compile(rf"(?P<quote>[ \u3000]*+[{CLOSERS}][。！？!?]*+)|{CLOSING_TAG}|{FOOTNOTE}")
_ASIDE = regex.compile(
    "|".join(
        rf"{opener}[^{opener}{closer}{LINE_BREAKS}]{{0,80}}+{closer}"
        for opener, closer in ("《》", "〈〉", "（）", "【】", (r"\(", r"\)"))
    )
)
_QUOTATION = regex.compile(
    "|".join(
        rf"{opener}[^{opener}{closer}{LINE_BREAKS}]{{0,400}}+{closer}"
        for opener, closer in ("“”", "「」", "『』", '""')
    )
)
_SPEECH_VERB = "[说說问問道喊答叫想]"
_INTRODUCES_SPEECH = regex.compile(rf"(?<=^|[\s：:，,。！？!?…”」\">*]|{_SPEECH_VERB})")
_GOES_ON = regex.compile(rf"[ \u3000]*+(?:[，,、；;：:。！？?{CLOSERS}]|!(?!\[))")
_ATTRIBUTION = regex.compile(rf"\p{{Han}}{{1,10}}{_SPEECH_VERB}[。，,.．]")
_STRONG_STOP = regex.compile(f"[{STRONG_STOPS}]")
# Code outside a code span: a != b, a ? b : c, user?.name, !important, 1..10, try...catch, ...args.
_OPERATOR = regex.compile(
    r"[!?][=}]|(?<=[!-~] )\? [!-~]{1,30}+ :|(?<=[!-~])[!?]\.[A-Za-z]|(?<=^|[\s(\[<&|=])[!?.]++[A-Za-z(]"
    r"|(?<=[A-Za-z0-9])\.{2,3}[a-z0-9]|\.\.[/\\]"
)
_CLAUSE_BEFORE = regex.compile(r"(?<=[^\s，,、：:；;。！？!?…⋯.“「]{3})(?<!、[^，。]{0,12})")
# What stays with the sentence before: emoji, a tilde, symbols that end the line, closing tags and white space.
_TRAILING = regex.compile(
    rf"(?:[ \u3000]*+(?:(?=\p{{Extended_Pictographic}}|\p{{Regional_Indicator}}){CLUSTER})++)?+"
    rf"(?:[ *_~～|#=\\^$`}}]{{1,20}}+(?=[{LINE_BREAKS}]|\Z)|[*_~～]{{1,20}}+(?=\s)|～++|~(?!~))?+"
)
_BETWEEN = regex.compile(rf"(?:{FILLER}*+{CLOSING_TAG})*+{FILLER}*+")
_CONTENT = regex.compile(VISIBLE)
_SPACE = regex.compile(f"{FILLER}*+")
# Where to cut an overlong sentence, best first. 的 and the final particles seldom begin a word.
_CUTS = [
    regex.compile(rf"(?r){cut}") for cut in (rf"[。！？；;][{CLOSERS}]*", "[，,：:]", r"[\s、]", "[的吗嗎呢吧啊了]")
]


def sentence_starts(text: str, may_start: bytes | bytearray) -> list[int]:
    """The offsets at which sentences start, the first being 0. None of the others has a 0 in `may_start`.

    White space between two sentences belongs to the first.
    """
    if len(text) <= LONGEST_PIECE and not _ANY_CANDIDATE.search(text, 0, len(text) - 1):
        return [0] if text else []
    content = _CONTENT.search(text)
    if content is None:
        return [0]
    starts = [0, *(at for at in _breaks(text, may_start) if content.start() < at < len(text) and may_start[at])]
    ends = [*starts[1:], len(text)]
    return [at for start, end in zip(starts, ends, strict=True) for at in _pieces(text, start, end, may_start)]


def _breaks(text: str, may_start: bytes | bytearray) -> Iterator[int]:
    quotations = list(_QUOTATION.finditer(text))
    is_embedded = _embedded_offsets(text, quotations)
    # Only pairing tells these from the marks that open the next sentence.
    paired_closers = dict(emphasis_closers(text))
    paired_closers.update((found.end() - 1, found.end()) for found in quotations if found[0][0] == '"')
    position = 0
    while found := _CANDIDATE.search(text, position):
        start, position = found.span()
        if found["line"]:
            if is_embedded[start] and text[start] == "<":
                continue
        else:
            position, is_quoted = _skip_closers(text, position, paired_closers)
            if is_embedded[start] or not may_start[start] or not _ends_sentence(found, position, is_quoted):
                continue
            position = _skip(_TRAILING, text, position)
        yield (position := _skip(_BETWEEN, text, position))


def _skip(pattern: regex.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _skip_closers(text: str, at: int, paired_closers: dict[int, int]) -> tuple[int, bool]:
    """The end of the closing marks that start here, and whether a quotation mark or a bracket is among them."""
    is_quoted = False
    while True:
        if at in paired_closers:
            at, is_quoted = paired_closers[at], is_quoted or text[at] == '"'
        elif found := _CLOSER.match(text, at):
            at, is_quoted = found.end(), is_quoted or bool(found["quote"])
        else:
            return at, is_quoted


def _embedded_offsets(text: str, quotations: list[regex.Match[str]]) -> bytearray:
    """1 inside code, and in titles, asides and quotations that are part of a larger sentence."""
    spans = [(start + 1, end) for start, end in verbatim_spans(text)]
    for found in _ASIDE.finditer(text):
        stands_alone = found.start() == 0 or text[found.start() - 1] in "。！？!?\n\r"
        if found[0][0] in "《〈" or not stands_alone:
            spans.append(found.span())
    for found in quotations:
        is_speech = _INTRODUCES_SPEECH.match(text, found.start()) and not text.startswith(("的", "是"), found.end())
        if len(found[0]) <= 30 and not is_speech:
            spans.append(found.span())
    is_embedded = bytearray(len(text))
    for start, end in spans:
        is_embedded[start:end] = b"\1" * (end - start)
    return is_embedded


def _ends_sentence(stops: regex.Match[str], end: int, is_quoted: bool) -> bool:
    """`end` is past any closing marks."""
    text, start = stops.string, stops.start()
    if _GOES_ON.match(text, end):
        return False
    if is_quoted:
        return not _ATTRIBUTION.match(text, end)
    if stops[0].isascii() and _OPERATOR.match(text, start):
        return False
    if _STRONG_STOP.search(stops[0]):
        return True
    if stops[0] in ".．":
        return is_full_stop(text, start, end)
    # An ellipsis closes a clause, but not a hesitation or an open list.
    return bool(_CLAUSE_BEFORE.match(text, start)) and not text.startswith(("等", "的", "之"), end)


def _pieces(text: str, start: int, end: int, may_start: bytes | bytearray) -> Iterator[int]:
    yield start
    while start + LONGEST_PIECE < end and (limit := _skip(_SPACE, text, start) + LONGEST_PIECE) < end:
        cuts = (cut.search(text, limit - LONGEST_PIECE * 3 // 4, limit) for cut in _CUTS)
        start = next((found.end() for found in cuts if found), limit)
        while start < end and not (may_start[start] and _CONTENT.match(text, start)):
            start += 1
        if start < end:
            yield start
