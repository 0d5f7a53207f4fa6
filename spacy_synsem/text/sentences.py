"""Sentence breaks, by rule."""

from collections.abc import Iterator

import regex

LONGEST_PIECE = 200

_LINE_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_CLOSERS = "”’」』）)》〉】〕\\]"
_ANY_STOP = regex.compile(rf"[{_LINE_BREAKS}。！？!?｡…⋯.．‼⁇⁈⁉]")
_CANDIDATE = regex.compile(
    rf"(?P<line>[{_LINE_BREAKS}])"
    rf"|(?P<stops>[。！？!?｡…⋯.．‼⁇⁈⁉]++)(?P<closers>(?:[ \u3000]*+[{_CLOSERS}][。！？!?]*+)*+)"
)
_ASIDE = regex.compile(
    "|".join(
        rf"{opener}[^{opener}{closer}{_LINE_BREAKS}]{{0,80}}+{closer}"
        for opener, closer in ("《》", "〈〉", "（）", "【】", (r"\(", r"\)"))
    )
)
_QUOTATION = regex.compile(
    "|".join(
        rf"{opener}[^{opener}{closer}{_LINE_BREAKS}]{{0,400}}+{closer}"
        for opener, closer in ("“”", "「」", "『』", '""')
    )
)
_SPEECH_VERB = "[说說问問道喊答叫想]"
_INTRODUCES_SPEECH = regex.compile(rf"(?<=^|[\s：:，,。！？!?…”」\"]|{_SPEECH_VERB})")
_GOES_ON = regex.compile(rf"[ \u3000]*+[，,、；;：:。！？!?{_CLOSERS}]")
_ATTRIBUTION = regex.compile(rf"\p{{Han}}{{1,10}}{_SPEECH_VERB}[。，,.]")
_STRONG_STOP = regex.compile("[。！？!?｡‼⁇⁈⁉]")
_ABBREVIATION = regex.compile(
    r"(?<=(?<![A-Za-z])(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Jr|Sr|No|Vol|Fig|Inc|Ltd|Co|Corp|vs|etc|al|pp))"
)
_ITEM_NUMBER = regex.compile(
    r"(?<=(?:^|[\s：:；;，,。！？!?])(?:\d{1,3}(?:\.\d{1,3}){0,4}|[一二三四五六七八九十]{1,3}|[IVX]{1,4}))"
)
_OPENS_AFTER_DOT = regex.compile(r"\s+[^\sa-z]|[\p{Han}“「]")
_CLAUSE_BEFORE = regex.compile(r"(?<=[^\s，,、：:；;。！？!?…⋯.“「]{3})(?<!、[^，。]{0,12})")
_TRAILING = regex.compile(r"(?:[ \u3000]*+(?:(?=\p{Extended_Pictographic})\X)++)?[\s\x1c-\x1f\p{Cc}\p{Cf}]*+")
_CONTENT = regex.compile(r"[^\s\p{Cc}\p{Cf}]")
_SPACE = regex.compile(r"[\s\p{Cc}\p{Cf}]*+")
# Where to cut an overlong sentence, best first. 的 and the final particles seldom begin a word.
_CUTS = [
    regex.compile(rf"(?r){cut}") for cut in (rf"[。！？；;][{_CLOSERS}]*", "[，,：:]", r"[\s、]", "[的吗嗎呢吧啊了]")
]


def sentence_starts(text: str, may_start: bytes | bytearray) -> list[int]:
    """The offsets at which sentences start, the first being 0. None of the others has a 0 in `may_start`.

    White space between two sentences belongs to the first.
    """
    if len(text) <= LONGEST_PIECE and not _ANY_STOP.search(text, 0, len(text) - 1):
        return [0] if text else []
    content = _CONTENT.search(text)
    if content is None:
        return [0]
    starts = [0, *sorted({at for at in _breaks(text, may_start) if at > content.start()})]
    ends = [*starts[1:], len(text)]
    return [at for start, end in zip(starts, ends, strict=True) for at in _pieces(text, start, end, may_start)]


def _breaks(text: str, may_start: bytes | bytearray) -> Iterator[int]:
    sheltered = _sheltered_offsets(text)
    straight_closers = {found.end() - 1 for found in _QUOTATION.finditer(text) if found[0][0] == '"'}
    position = 0
    while found := _CANDIDATE.search(text, position):
        end = found.end()
        if found["line"]:
            position, is_break = _skip(_SPACE, text, end), True
        else:
            closed = bool(found["closers"]) or end in straight_closers
            position = end = end + (end in straight_closers)
            is_break = bool(may_start[found.start()]) and found.start() not in sheltered
            if is_break := is_break and _ends_sentence(text, found.start(), found["stops"], end, closed):
                position = _skip(_TRAILING, text, end)
        if is_break and position < len(text) and may_start[position]:
            yield position


def _skip(pattern: regex.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _sheltered_offsets(text: str) -> set[int]:
    """Offsets inside titles, asides and quotations that are part of a larger sentence."""
    spans = []
    for found in _ASIDE.finditer(text):
        stands_alone = found.start() == 0 or text[found.start() - 1] in "。！？!?\n\r"
        if found[0][0] in "《〈" or not stands_alone:
            spans.append(found.span())
    for found in _QUOTATION.finditer(text):
        is_speech = _INTRODUCES_SPEECH.match(text, found.start()) and not text.startswith(("的", "是"), found.end())
        if len(found[0]) <= 30 and not is_speech:
            spans.append(found.span())
    return {offset for start, end in spans for offset in range(start, end)}


def _ends_sentence(text: str, start: int, stops: str, end: int, closed: bool) -> bool:
    if _GOES_ON.match(text, end):
        return False
    if closed:
        return not _ATTRIBUTION.match(text, end)
    if _STRONG_STOP.search(stops):
        return True
    if stops in ".．":
        if _ABBREVIATION.match(text, start) or _ITEM_NUMBER.match(text, start):
            return False
        # Between Han characters the wide dot parts a foreign name.
        return bool(_OPENS_AFTER_DOT.match(text, end)) and (stops == "." or text[end].isspace())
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
