"""The codec that an encoding's name stands for."""

import codecs

import webencodings

# Files that are called GB2312, GBK or Big5 were nearly all written in these supersets.
_CODECS = {
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("big5", "cp950"), "cp950"),
    "big5hkscs": "big5hkscs",
    "hz": "hz",
    "utf-8-sig": "utf-8",
}


def find_encoding(name: str) -> webencodings.Encoding:
    """By the name that Python, Windows or the web gives it."""
    known = webencodings.lookup(name)
    try:
        standard = codecs.lookup(name.lower().replace("windows-", "cp")).name
    except LookupError:
        standard = known.name if known else name
    if standard in _CODECS:
        return webencodings.Encoding(standard, codecs.lookup(_CODECS[standard]))
    if known := known or webencodings.lookup(standard):
        return known
    raise LookupError(f"The encoding {name!r} is unknown. Chinese text is usually utf-8, gb18030, big5 or big5-hkscs.")
