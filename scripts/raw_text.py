"""The raw text that the teacher labels: how each source is read, and how much of it is taken."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from . import raw_readers
from .assets import read_assets


class RawSource(NamedTuple):
    read: Callable[[Path], Iterator[str]]
    weight: int  # its share of each shard, for as long as it lasts
    cap: int = 1_000_000  # in characters


# News, reports and reviews are scarce, and least like the treebank, so they come early for their size.
RAW_SOURCES = {
    "cmrc": RawSource(raw_readers.squad, 5),
    "drcd": RawSource(raw_readers.squad, 4, cap=900_000),
    "xquad": RawSource(raw_readers.squad, 1),
    "common_voice": RawSource(raw_readers.lines, 4, cap=850_000),
    "tatoeba": RawSource(raw_readers.third_column, 4, cap=750_000),
    "crosswoz": RawSource(raw_readers.crosswoz, 1, cap=200_000),
    "kdconv": RawSource(raw_readers.kdconv, 2, cap=350_000),
    "meetings": RawSource(raw_readers.transcript, 2, cap=400_000),
    "reviews": RawSource(raw_readers.reviews, 2),
    "ntrex": RawSource(raw_readers.lines, 2),
    "president": RawSource(raw_readers.article, 2),
    "tainan": RawSource(raw_readers.article, 2),
    "reports": RawSource(raw_readers.article_lines, 4, cap=700_000),
    "laws": RawSource(raw_readers.markdown, 1, cap=200_000),
    "tidb": RawSource(raw_readers.markdown, 1, cap=120_000),
    "d2l": RawSource(raw_readers.markdown, 1),
    "tico": RawSource(raw_readers.translation_memory, 1),
}


class Excerpt(NamedTuple):
    """A sentence, by its place in the raw text."""

    file: str
    passage: int
    start: int
    text: str


def read_passages(folder: Path) -> dict[str, list[str]]:
    """Each file's passages, by the file's name."""
    return {asset.name: list(RAW_SOURCES[asset.source].read(folder / asset.name)) for asset in read_assets(["raw"])}
