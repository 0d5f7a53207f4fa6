"""The networks' view of text: one script, one width, one case, one character for one."""

import unicodedata

from opencc import OpenCC

# Punctuation goes to the forms that both GSD and Chinese BERT know. Without a word around it,
# 著 cannot be told from 着, so the two are one character.
_VARIANTS = dict(zip(",?!:;()“”‘’【】—–―─…・‧•著牠妳", "，？！：；（）「」『』（）----⋯···着它你", strict=True))


class _FoldTable(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __init__(self) -> None:
        self._simplifier = OpenCC("t2s")

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character not in _VARIANTS and character.isprintable():
            narrow = unicodedata.normalize("NFKC", character).lower()
            if len(narrow) == 1:
                character = self._simplifier.convert(narrow)[0]
        self[code] = _VARIANTS.get(character, character)
        return self[code]


_TABLE = _FoldTable()


def fold(text: str) -> str:
    """Fold script, width and case. The result is as long as `text`, so offsets carry over."""
    return text.translate(_TABLE)
