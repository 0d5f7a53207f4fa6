"""Rebuild the frozen tables in spacy_synsem/text/data."""

import sys
import unicodedata
from pathlib import Path

from opencc import OpenCC

DATA = Path(__file__).parent.parent / "spacy_synsem" / "text" / "data"
# Punctuation goes to the forms that both GSD and Chinese BERT know. Without a word around it,
# 著 cannot be told from 着, so the two are one character.
_SAME = dict(zip(",?!:;()“”‘’【】—–―─…・‧•著牠妳", "，？！：；（）「」『』（）----⋯···着它你", strict=True))


def folding_table() -> dict[str, str]:
    simplifier, table = OpenCC("t2s"), {}
    for character in filter(str.isprintable, map(chr, range(sys.maxunicode + 1))):
        narrow = unicodedata.normalize("NFKC", character).lower()
        folded = simplifier.convert(narrow)[0] if character not in _SAME and len(narrow) == 1 else character
        table[character] = _SAME.get(folded, folded)
    return {character: folded for character, folded in table.items() if character != folded}


def main() -> None:
    lines = [f"{character}\t{folded}\n" for character, folded in folding_table().items()]
    (DATA / "folding.tsv").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
