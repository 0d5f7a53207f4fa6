"""Build the word list of `synsem_conventions` from CC-CEDICT, jieba's dictionary and THUOCL's idioms.

CC-CEDICT says what is a word, and jieba's tag says of which class. Each has many phrases that the other lacks,
so most words have to be in both.
"""

import argparse
import gzip
from collections.abc import Iterator
from pathlib import Path

import regex

from spacy_synsem.conventions.lexicon import CLASSES, PATH
from spacy_synsem.text.folding import fold

from .word_lists import cedict_entries

CLASS_BY_TAG = {
    tag: name
    for name, tags in {
        "noun": "n nz vn an b j s t f",
        "verb": "v vd",
        "adjective": "a ad z",
        "adverb": "d c",
        "idiom": "i",
        "place": "ns",
        "person": "nr nrt nrfg",
        "organisation": "nt",
    }.items()
    for tag in tags.split()
}
# Beside those in CC-CEDICT, a noun of three characters or an idiom counts if jieba has seen it this often.
LEAST_FREQUENCY = 20
_HAN_WORD = regex.compile(r"\p{Han}{1,7}")
_DOUBLED = regex.compile(r"(.)\1?(?!\1)(.)\2")  # 毛茸茸, 冷冷清清


def classified_words(jieba: Path, idioms: Path) -> Iterator[tuple[str, str]]:
    """A word that comes twice has the later class."""
    cedict = cedict_entries()
    entries = [line.split() for line in jieba.read_text(encoding="utf-8").splitlines()]
    for text, frequency, tag in sorted(entries, key=lambda entry: int(entry[1])):
        word, name, is_frequent = fold(text), CLASS_BY_TAG.get(tag, "other"), int(frequency) >= LEAST_FREQUENCY
        is_word = word in cedict or (is_frequent and (len(word), tag) in ((3, "n"), (3, "z"), (4, "i")))
        # Other long entries, such as 国有企业, are phrases.
        if is_word and (len(word) <= 3 or name in ("idiom", "place", "person", "organisation")):
            yield word, name
        if _DOUBLED.fullmatch(word) and (len(word) == 4 or tag in ("z", "a", "d")):
            yield word, "reduplication"
        elif name == "adjective" and len(word) == 2 and word in cedict:
            yield 2 * word[0] + 2 * word[1], "reduplication"
    listed = [fold(line.split()[0]) for line in idioms.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    listed += [word for word, lines in cedict.items() if "(idiom" in lines]
    yield from ((word, "idiom") for word in listed if len(word) == 4 and not _DOUBLED.fullmatch(word))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jieba", type=Path, help="jieba's dict.txt")
    parser.add_argument("idioms", type=Path, help="THUOCL_chengyu.txt")
    parser.add_argument("--output", type=Path, default=PATH)
    options = parser.parse_args()
    classes = {
        word: name for word, name in classified_words(options.jieba, options.idioms) if _HAN_WORD.fullmatch(word)
    }
    lines = [" ".join([name, *sorted(word for word in classes if classes[word] == name)]) for name in CLASSES[1:]]
    options.output.write_bytes(gzip.compress("\n".join(lines).encode("utf-8"), mtime=0))
    print(f"{len(classes):,} words in {options.output}")


if __name__ == "__main__":
    main()
