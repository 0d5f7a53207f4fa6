"""Rebuild the frozen tables in spacy_synsem/text/data, whose README names the versions that they came from."""

import argparse
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

import opencc
from opencc import OpenCC

DATA = Path(__file__).parent.parent / "spacy_synsem" / "text" / "data"
_OPENCC = Path(opencc.__file__).parent / "clib"
# Punctuation goes to the forms that both GSD and Chinese BERT know. Without a word around it,
# 著 cannot be told from 着, so the two are one character.
_SAME = dict(zip(",?!:;()“”‘’【】—–―─…・‧•著牠妳", "，？！：；（）「」『』（）----⋯···着它你", strict=True))
# Spellings that are usual in Taiwan, and that OpenCC lacks.
_MORE_PHRASES = "规划=規畫 企划=企畫 策划=策畫 身份=身分 什么=甚麼 账=帳"
_EQUIVALENT = re.compile(r"^(\w+)(?:\.\.(\w+))? *; (\w+)", re.MULTILINE)


def folding_table(radicals: dict[str, str]) -> dict[str, str]:
    simplifier, table = OpenCC("t2s"), {}
    for character in filter(str.isprintable, map(chr, range(sys.maxunicode + 1))):
        narrow = unicodedata.normalize("NFKC", radicals.get(character, character)).lower()
        folded = simplifier.convert(narrow)[0] if character not in _SAME and len(narrow) == 1 else character
        table[character] = _SAME.get(folded, folded)
    return {character: folded for character, folded in table.items() if character != folded}


def variant_table(folding: dict[str, str]) -> dict[str, str]:
    """Folded characters that are another's form in Taiwan or Hong Kong, or that would fold once more."""
    table = {folded: folding[folded] for folded in folding.values() if folded in folding}
    for standard, *variants in _opencc_rows("TWVariants", "HKVariants"):
        target = folding.get(standard, standard)
        for variant in (folding.get(variant, variant) for variant in variants):
            if variant != target and not (_is_simplified(variant) and _is_simplified(target)):
                table.update([(target, variant) if _is_simplified(variant) else (variant, target)])
    return {source: table.get(target, target) for source, target in table.items()}


def phrase_table(folding: dict[str, str], variants: dict[str, str]) -> list[tuple[str, str]]:
    """Pairs of spellings that still differ once folded. A pair that a shorter one implies is left out."""
    first, second = str.maketrans(folding), str.maketrans(variants)
    pairs = {(a.translate(first).translate(second), b.translate(first).translate(second)) for a, b in _spellings()}
    kept: list[tuple[str, str]] = []
    for a, b in sorted({(min(pair), max(pair)) for pair in pairs}, key=lambda pair: (len(pair[0]), pair)):
        if a != b and len(a) == len(b) and not any(b in (a.replace(x, y), a.replace(y, x)) for x, y in kept):
            kept.append((a, b))
    return kept


def _spellings() -> Iterator[tuple[str, str]]:
    tables = "STPhrases TSPhrases TWVariantsPhrases HKVariantsPhrases TWVariantsRevPhrases HKVariantsRevPhrases"
    yield from (pair.partition("=")[::2] for pair in _MORE_PHRASES.split())
    regional = [OpenCC("t2tw"), OpenCC("t2hk")]
    for phrase, *others in _opencc_rows(*tables.split()):
        for other in others:
            yield phrase, other
            yield from ((phrase, converter.convert(other)) for converter in regional)


def _is_simplified(character: str) -> bool:
    return bool(character.encode("gb2312", "ignore"))


def _opencc_rows(*names: str) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            source, text = _OPENCC / "share" / "opencc" / f"{name}.ocd2", Path(folder) / name
            command = [_OPENCC / "bin" / "opencc_dict", "-i", source, "-o", text, "-f", "ocd2", "-t", "text"]
            subprocess.run(list(map(str, command)), check=True)
            yield from map(str.split, text.read_text(encoding="utf-8").splitlines())


def _read_radicals(path: Path) -> dict[str, str]:
    return {
        chr(code): chr(int(ideograph, 16))
        for first, last, ideograph in _EQUIVALENT.findall(path.read_text(encoding="utf-8"))
        for code in range(int(first, 16), int(last or first, 16) + 1)
    }


def _write(name: str, rows: Iterable[tuple[str, str]]) -> None:
    (DATA / name).write_text("".join(f"{a}\t{b}\n" for a, b in sorted(rows)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unicode", type=Path, default=Path("/usr/share/unicode"), help="Unicode's data files")
    folding = folding_table(_read_radicals(parser.parse_args().unicode / "EquivalentUnifiedIdeograph.txt"))
    variants = variant_table(folding)
    _write("folding.tsv", folding.items())
    _write("variants.tsv", variants.items())
    _write("phrases.tsv", phrase_table(folding, variants))


if __name__ == "__main__":
    main()
