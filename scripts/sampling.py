"""Which sentences of the raw text are labelled, and in what order."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from pathlib import Path

import regex

from spacy_synsem.text.atoms import find_atoms
from spacy_synsem.text.sentences import sentence_starts

from .assets import read_assets
from .held_out import HeldOut, plain, read_sentences, runs
from .raw_text import RAW_SOURCES, Excerpt, read_passages

_HAN = regex.compile(r"\p{Han}")
_LEAST_HAN_SHARE = 0.25  # below this, a line is code or a quotation in another language
_FRESH_SHARE = 0.15


def sample_raw_text(folder: Path, held_out: Iterable[Path]) -> list[Excerpt]:
    sources = {asset.name: asset.source for asset in read_assets(["raw"])}
    kept_out = HeldOut(text for path in held_out for text in read_sentences(path))
    return choose_sentences(read_passages(folder), sources, kept_out)


def choose_sentences(passages: Mapping[str, list[str]], sources: Mapping[str, str], held_out: HeldOut) -> list[Excerpt]:
    """Distinct sentences, up to each source's cap. `passages` and `sources` are by file.

    The order is fixed. It mixes the sources by their weights, and within a source it puts last the
    sentences that bring few new bigrams. So a run that stops early has labelled the most useful part.
    """
    by_source: dict[str, list[Excerpt]] = defaultdict(list)
    for excerpt in _distinct_sentences(passages, held_out):
        by_source[sources[excerpt.file]].append(excerpt)
    turns: list[tuple[float, Excerpt]] = []
    for name, excerpts in by_source.items():
        source, ranked = RAW_SOURCES[name], _freshest_first(excerpts)
        totals = accumulate(len(excerpt.text) for excerpt in ranked)
        turns += [
            (total / source.weight, one) for total, one in zip(totals, ranked, strict=True) if total <= source.cap
        ]
    return [excerpt for _, excerpt in sorted(turns)]


def _distinct_sentences(passages: Mapping[str, list[str]], held_out: HeldOut) -> Iterator[Excerpt]:
    seen = set(held_out.sentences)
    for file, texts in passages.items():
        for number, passage in enumerate(texts):
            if held_out.overlaps(passage):
                continue
            for start, end in pairwise([*sentence_starts(passage, find_atoms([passage])), len(passage)]):
                text = passage[start:end].rstrip()
                if (key := plain(text)) not in seen and len(_HAN.findall(text)) > _LEAST_HAN_SHARE * len(text):
                    seen.add(key)
                    yield Excerpt(file, number, start, text)


def _freshest_first(excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    shuffled = list(excerpts)
    random.Random(0).shuffle(shuffled)
    bigrams: set[str] = set()

    def is_stale(excerpt: Excerpt) -> bool:
        fresh = set(runs(plain(excerpt.text), 2)) - bigrams
        if len(fresh) < _FRESH_SHARE * len(excerpt.text):
            return True
        bigrams.update(fresh)
        return False

    return sorted(shuffled, key=is_stale)
