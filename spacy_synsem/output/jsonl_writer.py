"""Writing JSON lines."""

import json
from collections.abc import Iterator
from typing import Any

from spacy.attrs import DEP, MORPH, POS, TAG

from ..corpus.records import Record
from ..corpus.words import Words
from .formats import ANALYSIS_FIELD, Analysed

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def write_jsonl(analysed: Analysed) -> Iterator[str]:
    for doc, record in analysed:
        if (words := Words(doc)) or record.json:
            text = words.text()
            given = record.json or f'{{"text": {_encode(text)}}}'
            line = f'{given[:-1]}, "{ANALYSIS_FIELD}": {_encode(_sentences(words, text, record))}}}'
            # JSON allows these in a string, but many readers end a line there.
            yield line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def _sentences(words: Words, text: str, record: Record) -> list[dict[str, Any]]:
    texts, starts, ends, heads = words.texts, words.starts, words.ends(), words.heads()
    upos, xpos, features, relations = map(words.labels, (POS, TAG, MORPH, DEP))
    origins, has_entities = record.origins([starts[first] for first, _ in words.sentences]), words.has_entities()
    sentences = []
    for origin, (first, after) in zip(origins, words.sentences, strict=True):
        sentence = origin._asdict() if origin else {}
        sentence["start"], sentence["end"] = starts[first], ends[after - 1]
        sentence["words"] = [
            {
                "text": texts[at],
                "start": starts[at],
                "end": ends[at],
                "pos": upos[at],
                "tag": xpos[at],
                "feats": features[at],
                "head": heads[at] - first if relations[at] else None,
                "dep": relations[at],
            }
            for at in range(first, after)
        ]
        if has_entities:
            spans = [(starts[own.first], ends[own.after - 1], own.label) for own in words.entities(first, after)]
            sentence["entities"] = [
                {"text": text[start:end], "start": start, "end": end, "label": label} for start, end, label in spans
            ]
        sentences.append(sentence)
    return sentences
