"""Atoms: the stretches of text that no word boundary may fall inside."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import regex

from . import characters
from .characters import CLUSTER, LETTER, MARK
from .folding import code_points, fold
from .numerals import find_numerals

# The kinds of atom. INSIDE marks the offsets at which none starts, and the fillers come last.
INSIDE, CHARACTER, SHORT_WORD, WORD, NUMERAL, UNIT, ADDRESS, EMOJI, PUNCTUATION, SYMBOL, SPACE, INVISIBLE = range(12)

_SPACE = characters.SPACE
_INVISIBLE = rf"[[\p{{Cc}}\p{{Cf}}]--{_SPACE}]"
_ALPHANUMERICS = rf"[{LETTER}\d][{LETTER}\d{MARK}]*+"
_HOST = r"(?:[A-Za-z0-9\-]{1,63}+\.){1,8}"
_URL_CHARACTER = r"[A-Za-z0-9\-._~:/?#@!$&*+,;=%|]"
# Han belongs to a URL only where ASCII shows that the URL goes on: /wiki/北京/历史.html, ?q=北京&p=1.
_URL_PART = rf"(?:{_URL_CHARACTER}|\({_URL_CHARACTER}{{0,80}}\)|(?<=[/=_])\p{{Han}}{{1,40}}+(?=[/&#_]|\.[a-z]))"
_URL_TAIL = rf"{_URL_PART}*(?<![.,;:!?])"
_DOMAIN = rf"{_HOST}(?i:com|cn|org|net|edu|gov|io|tw|hk|mo|sg|jp|uk|info|me|cc|co|ai|tv|app|dev)(?![A-Za-z0-9])"
_FILE_NAME = r"(?:\.\.(?=[/\\])|(?:\.?[A-Za-z0-9_@\-]{1,100}+){1,8}+)"
_PATH = (
    r"(?<![A-Za-z0-9./<])(?:"
    rf"(?:\.\.?|~)(?:[/\\]{_FILE_NAME}){{1,30}}+[/\\]?"  # ../data
    rf"|[A-Za-z]:(?:\\{_FILE_NAME}){{1,30}}+\\?"
    rf"|(?!(?<=\p{{Han}})/[A-Z\d])(?:/{_FILE_NAME}){{2,30}}+/?"  # /etc/hosts, but not 苹果/Apple/iOS
    r")"
)
_EXTENSION = r"(?i:net|js|md|txt|pdf|docx?|xlsx?|pptx?|csv|jpe?g|png|gif|mp[34]|zip|rar|exe|dll)(?![A-Za-z0-9])"
# After Han, a dot before a capital is more likely a full stop.
_LEADING_DOT = rf"(?<![A-Za-z0-9.)\]])\.(?=[a-z]++(?![A-Z])|{_EXTENSION}|(?<=(?:^|[\s`/“「（(：，、]).)[A-Z]{{2}})"
# The wide colon also follows a label: 方案1：30元.
_WIDE_COLON = (
    r"(?<=(?<![\d例图圖表题題案项項骤驟第])\d{1,3})："
    r"(?=\d{1,5}+(?![%％.．]\d|[%％元块塊个個人名岁歲万萬件年月天米克]))"
)
_JOINTS = (
    r"(?<=\d)[.．:∶︰/](?=\d)",  # 12.75, 8:30, 1/3, 192.168.0.1
    _WIDE_COLON,
    r"(?<=\d)-(?=\d{1,4}-\d)|(?<=\d-\d{1,4})-(?=\d)",  # 2024-01-31, but not the range 2-3
    r"(?<=(?<!\d)\d{1,3}),(?=\d{3}(?!\d))",  # 10,000
    r"(?<=\d[eE])[+\-](?=\d)",  # 1e-5
    rf"(?<={LETTER})['’&\u00ad](?={LETTER})",  # it's, AT&T
    r"(?<=[A-Za-z])-(?=[A-Za-z0-9])",  # Wi-Fi, COVID-19
    rf"(?<=[A-Za-z0-9])\.(?=[a-z]|{_EXTENSION})",  # Node.js, report.pdf
    r"_++",
)
_KINDS = {
    "invisible": _INVISIBLE,
    "address": (
        rf"[A-Za-z0-9][A-Za-z0-9._%+\-]{{0,63}}+@{_HOST}[A-Za-z]{{2,}}"
        rf"|(?:[A-Za-z]{{2,10}}://|(?i:www)\.)[A-Za-z0-9/]{_URL_TAIL}"
        rf"|{_DOMAIN}(?::\d+)?(?:[/?](?=[A-Za-z0-9#]){_URL_TAIL}|/)?"
        rf"|{_PATH}"
    ),
    "word": (
        r"(?:[A-Za-z]\.){2,12}+(?![A-Za-z])"  # U.S.
        rf"|(?:{_LEADING_DOT})?(?!\d\ufe0f?\u20e3){_ALPHANUMERICS}(?:(?:{'|'.join(_JOINTS)}){_ALPHANUMERICS})*+"
        r"(?:(?<=\d)[%％‰]|(?<=[A-Za-z])\+\+\d{0,2}+(?![A-Za-z+])|(?<=(?<![A-Za-z])[A-Za-z])(?:\+\+|#))?"  # 5%, C++
        rf"|[\p{{Hangul}}][\p{{Hangul}}{MARK}]*|[\p{{Katakana}}][\p{{Katakana}}ー{MARK}]*"
    ),
    "emoji": rf"(?=\p{{Extended_Pictographic}}|\p{{Regional_Indicator}}|[\d#*]\ufe0f?\u20e3){CLUSTER}",
    "symbol": r"(?:[…⋯]+|\.{2,}|。{3,}|[—―─]+|-{2,}|''|``)|(?=[\p{P}\p{S}--[°℃\p{Han}\u31c0-\u31e3]])\X",
}
# A prepended mark would pull the white space after it into its cluster.
_CLUSTER = rf"\p{{GCB=Prepend}}+(?={_SPACE})|\X"
# Most of a Chinese text is Han and these marks. The expression skips them, and a table gives their kinds.
_COMMON_PUNCTUATION = "，、：；？！（）《》“”「」"
_COMMON_KINDS = np.full(0x10000, CHARACTER, np.uint8)
_COMMON_KINDS[code_points(_COMMON_PUNCTUATION + "。")] = PUNCTUATION
_ATOM = regex.compile(
    rf"(?:[\u4e00-\u9fff{_COMMON_PUNCTUATION}]+(?!{MARK})|。(?!。|{MARK}))*+(?:\Z|(?P<space>{_SPACE}+)|"
    + "|".join(f"(?P<{kind}>(?:{pattern}){MARK}*+)" for kind, pattern in _KINDS.items())
    + f"|(?P<character>{_CLUSTER}))",
    regex.V1,
)
_FILLER = regex.compile(rf"(?:{_SPACE}|{_INVISIBLE}{MARK}*+)++", regex.V1)
_SIGNS = "/%％‰#&@*\\"  # punctuation to Unicode, but not to UD
_PLAIN_KINDS = {"space": SPACE, "invisible": INVISIBLE, "address": ADDRESS, "emoji": EMOJI}


def find_atoms(texts: Sequence[str]) -> bytearray:
    """For each offset of the texts laid end to end, the kind of the atom that starts there, or INSIDE."""
    kinds, offset = bytearray(_COMMON_KINDS.take(code_points("".join(texts)), mode="clip").data), 0
    for text in texts:
        for found in _ATOM.finditer(text):
            if not (group := found.lastgroup):
                break
            start, end = found.span(group)
            kinds[offset + start : offset + end] = bytes(end - start)
            kinds[offset + start] = _PLAIN_KINDS.get(group) or _kind(group, text[start:end])
        for start, end, is_financial in find_numerals(text):
            if end == len(text) or kinds[offset + end]:  # or a mark follows
                kinds[offset + start : offset + end] = bytes(end - start)
                kinds[offset + start] = NUMERAL if is_financial else SHORT_WORD
        offset += len(text)
    return kinds


def word_kind(word: str) -> int:
    """The kind of atom that a ready-made word is tagged like."""
    if word.isalnum():
        return WORD
    if is_filler(word):
        return SPACE
    return _mixed_word_kind(word)


@lru_cache(maxsize=1024)
def _mixed_word_kind(word: str) -> int:
    kinds = set(find_atoms([word])) - {INSIDE, SPACE, INVISIBLE}
    if len(kinds) == 1:
        return kinds.pop()
    return SYMBOL if kinds <= {EMOJI, PUNCTUATION, SYMBOL} else UNIT


def is_filler(token: str) -> bool:
    """White space and invisible characters are kept in the Doc, but hidden from the networks."""
    return not token.isalnum() and _FILLER.fullmatch(token) is not None


def _kind(group: str, atom: str) -> int:
    if group == "word":
        # Numbers and a letter or two can be part of a Chinese word: 第3, 1.7万, T恤, 卡拉OK.
        is_short = len(atom) <= 2 and unicodedata.normalize("NFKC", atom).isascii()
        return SHORT_WORD if is_short or not any(map(str.isalpha, atom)) else WORD
    if group == "symbol":
        return PUNCTUATION if unicodedata.category(atom[0]).startswith("P") and atom[0] not in _SIGNS else SYMBOL
    return CHARACTER if fold(atom[0]).isalnum() else UNIT
