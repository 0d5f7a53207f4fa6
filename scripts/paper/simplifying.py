"""Simplified script, which the papers train on and outside toolkits expect."""

from opencc import OpenCC

_CONVERTER = OpenCC("tw2s")
_QUOTES = str.maketrans("「」『』", "“”‘’")


def simplified(text: str) -> str:
    return _CONVERTER.convert(text).translate(_QUOTES)
