"""Writing JSON lines."""

from collections.abc import Iterator
from json.encoder import encode_basestring as quote

from spacy.attrs import DEP, MORPH, POS, TAG

from ..corpus.records import Record
from ..corpus.words import Words
from .formats import ANALYSIS_FIELD, Analysed


def write_jsonl(analysed: Analysed) -> Iterator[str]:
    """Only strings go through the JSON encoder: a dict for every word would take longer than all the rest."""
    for doc, record in analysed:
        if (words := Words(doc)) or record.json:
            text = words.text()
            given = record.json[:-1] or f'{{"text": {quote(text)}'
            line = f'{given}, "{ANALYSIS_FIELD}": [{", ".join(_sentences(words, text, record))}]}}\n'
            # JSON allows these in a string, but many readers end a line there.
            yield line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _sentences(words: Words, text: str, record: Record) -> Iterator[str]:
    texts, (starts, ends), heads, has_head = words.texts, words.offsets(), words.heads(), words.ids(DEP)
    upos, xpos, features, relations = [words.labels(own, quote) for own in (POS, TAG, MORPH, DEP)]
    entities, origins = words.has_entities() and words.sentence_entities(), record.origins(words)
    for number, (first, after) in enumerate(words.sentences):
        fields = [f'"file": {quote(origin.file)}, "line": {origin.line}'] if (origin := origins[number]) else []
        own = [
            f'{{"text": {quote(texts[at])}, "start": {starts[at]}, "end": {ends[at]}, "pos": {upos[at]}, '
            f'"tag": {xpos[at]}, "feats": {features[at]}, "head": {heads[at] - first if has_head[at] else "null"}, '
            f'"dep": {relations[at]}}}'
            for at in range(first, after)
        ]
        fields.append(f'"start": {starts[first]}, "end": {ends[after - 1]}, "words": [{", ".join(own)}]')
        if entities:
            spans = [_span(text, starts[one.first], ends[one.after - 1], one.label) for one in entities[number]]
            fields.append(f'"entities": [{", ".join(spans)}]')
        yield f"{{{', '.join(fields)}}}"


def _span(text: str, start: int, end: int, label: str) -> str:
    return f'{{"text": {quote(text[start:end])}, "start": {start}, "end": {end}, "label": {quote(label)}}}'
