"""Build the small encoder's gazetteer from jieba's dictionary, THUOCL's lists and CC-CEDICT."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import regex

from spacy_synsem.corpus.files import written_whole

from .word_lists import cedict_entries, read_word_list

_KIND_BY_TAG = {
    tag: kind
    for kind, tags in {
        "person": "nr nrt nrfg",
        "place": "ns",
        "organisation": "nt",
        "noun": "n nz j",
        "verb": "v vn vd",
        "adjective": "a ad an b z",
    }.items()
    for tag in tags.split()
}
_KIND_BY_LIST = {"diming": "place", "lishimingren": "person", "chengyu": "other"}
_LEAST_FREQUENCY, _COMMON = 4, 50  # jieba's rarer entries are mostly phrases
_WORD = regex.compile(r"\p{Han}{2,6}")
_PROPER_NAME = regex.compile(r"\[[A-Z]")  # CC-CEDICT gives a name's reading a capital


def listed_words(folder: Path) -> Iterator[tuple[str, str]]:
    for word, frequency, tag in read_word_list(folder / "jieba.txt"):
        kind = _KIND_BY_TAG.get(tag, "other")
        if frequency >= _LEAST_FREQUENCY or kind in ("person", "place", "organisation"):
            yield word, kind
        if frequency >= _COMMON:
            yield word, "common"
    for path in sorted(folder.glob("THUOCL_*.txt")):
        kind = _KIND_BY_LIST.get(path.stem.removeprefix("THUOCL_"), "noun")
        yield from ((entry.word, kind) for entry in read_word_list(path) if kind != "noun" or len(entry.word) < 5)
    for word, lines in cedict_entries().items():
        yield word, "dictionary name" if _PROPER_NAME.search(lines) else "dictionary word"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path, help="the folder of word lists")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    rows = sorted({row for row in listed_words(options.lists) if _WORD.fullmatch(row[0])})
    with written_whole(options.output) as temporary:
        temporary.write_text("".join(f"{word}\t{kind}\n" for word, kind in rows), encoding="utf-8")
    print(f"Wrote {len({word for word, _ in rows}):,} words to {options.output}")


if __name__ == "__main__":
    main()
