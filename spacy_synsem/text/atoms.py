"""Atoms: the stretches of text that no word boundary may fall inside."""

from typing import NamedTuple

import regex

_SPACE = r"[\s\x1c-\x1f]"  # exactly str.isspace
_INVISIBLE = rf"[[\p{{Cc}}\p{{Cf}}]--{_SPACE}]"
_MARK = r"[\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]"
_LETTER = r"[\p{L}--[\p{Han}\p{Bopomofo}\p{Hiragana}\p{Katakana}\p{Hangul}ー]]"
_ALPHANUMERIC = rf"(?:[{_LETTER}\d]{_MARK}*+)"
_HOST = r"(?:[A-Za-z0-9\-]{1,63}+\.){1,8}"
_URL_CHARACTER = r"[A-Za-z0-9\-._~:/?#@!$&*+,;=%|]"
# Han belongs to a URL only where ASCII shows that the URL goes on: /wiki/北京/历史.html, ?q=北京&p=1.
_URL_PART = rf"(?:{_URL_CHARACTER}|\({_URL_CHARACTER}{{0,80}}\)|(?<=[/=_])\p{{Han}}{{1,40}}+(?=[/&#_]|\.[a-z]))"
_URL_TAIL = rf"{_URL_PART}*(?<![.,;:!?])"
_DOMAIN = rf"{_HOST}(?i:com|cn|org|net|edu|gov|io|tw|hk|mo|sg|jp|uk|info|me|cc|co|ai|tv|app|dev)(?![A-Za-z0-9])"
_JOINTS = (
    r"(?<=\d)[.．:/](?=\d)",  # 12.75, 8:30, 1/3, 192.168.0.1
    r"(?<=\d)-(?=\d{1,4}-\d)|(?<=\d-\d{1,4})-(?=\d)",  # 2024-01-31, but not the range 2-3
    r"(?<=(?<!\d)\d{1,3}),(?=\d{3}(?!\d))",  # 10,000
    r"(?<=\d[eE])[+\-](?=\d)",  # 1e-5
    rf"(?<={_LETTER})['’&\u00ad](?={_LETTER})",  # it's, AT&T
    r"(?<=[A-Za-z])-(?=[A-Za-z0-9])",  # Wi-Fi, COVID-19
    r"(?<=[A-Za-z0-9])\.(?=[a-z])",  # Node.js, report.pdf
    r"_++",
)
_KINDS = {
    "invisible": _INVISIBLE,
    "address": (
        rf"[A-Za-z0-9][A-Za-z0-9._%+\-]{{0,63}}+@{_HOST}[A-Za-z]{{2,}}"
        rf"|(?:[A-Za-z]{{2,10}}://|(?i:www)\.)[A-Za-z0-9/]{_URL_TAIL}"
        rf"|{_DOMAIN}(?::\d+)?(?:[/?](?=[A-Za-z0-9#]){_URL_TAIL}|/)?"
    ),
    "word": (
        r"(?:[A-Za-z]\.){2,}+(?![A-Za-z])"  # U.S.
        rf"|(?!\d\ufe0f?\u20e3){_ALPHANUMERIC}++(?:(?:{'|'.join(_JOINTS)}){_ALPHANUMERIC}++)*+"
        r"(?:(?<=\d)[%％‰]|(?<=(?<![A-Za-z])[A-Za-z])(?:\+\+|#))?"  # 5%, C++
        rf"|[\p{{Hangul}}][\p{{Hangul}}{_MARK}]*|[\p{{Katakana}}][\p{{Katakana}}ー{_MARK}]*"
    ),
    "symbol": r"(?=\p{Extended_Pictographic}|\p{Regional_Indicator}|[\d#*]\ufe0f?\u20e3)\X",
    "punctuation": r"(?:[…⋯]+|\.{2,}|。{3,}|[—―─]+|-{2,}|''|``)|(?=[\p{P}\p{S}--[°℃$]])\X",
}
# A prepended mark would pull the white space after it into its cluster.
_CLUSTER = rf"\p{{GCB=Prepend}}+(?={_SPACE})|\X"
_ATOM = regex.compile(
    rf"(?P<han>[\u4e00-\u9fff]+(?!{_MARK}))|"
    + rf"(?P<punctuation>[，、：；？！（）《》“”「」](?!{_MARK})|。(?!。|{_MARK}))|"  # only for speed
    + rf"(?P<space>{_SPACE}+)|"
    + "|".join(f"(?P<{kind}>(?:{pattern}){_MARK}*+)" for kind, pattern in _KINDS.items())
    + f"|(?P<plain>{_CLUSTER})",
    regex.V1,
)
_FILLER = regex.compile(rf"(?:{_SPACE}|{_INVISIBLE}{_MARK}*)+", regex.V1)


class Atom(NamedTuple):
    start: int
    end: int
    kind: str


class Atoms(NamedTuple):
    starts: list[int]  # of all atoms, which cover the text
    notable: list[Atom]  # all but those that are one plain character


def find_atoms(text: str) -> Atoms:
    atoms = Atoms([], [])
    for found in _ATOM.finditer(text):
        if found.lastgroup == "han":
            atoms.starts.extend(range(*found.span()))
        else:
            atoms.starts.append(found.start())
            if found.lastgroup != "plain":
                atoms.notable.append(Atom(*found.span(), str(found.lastgroup)))
    return atoms


def is_filler(token: str) -> bool:
    """White space and invisible characters are kept in the Doc, but hidden from the networks."""
    return not token.isalnum() and _FILLER.fullmatch(token) is not None
