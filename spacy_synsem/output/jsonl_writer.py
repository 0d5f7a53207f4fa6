"""Writing JSON lines."""

from collections.abc import Iterator
from json.encoder import encode_basestring as quote

from spacy.attrs import DEP, MORPH, POS, TAG

from ..conventions.arguments import ArgumentFinder
from ..corpus.records import Record
from ..corpus.words import Words
from ..tokens.docs import read_docs
from ..tokens.table import END, START
from .formats import ANALYSIS_FIELD, Analysed


def write_roles(analysed: Analysed) -> Iterator[str]:
    return write_jsonl(analysed, roles=True)


def write_jsonl(analysed: Analysed, *, roles: bool = False) -> Iterator[str]:
    """Only strings go through the JSON encoder: a dict for every word would take longer than all the rest."""
    for doc, record in analysed:
        if (words := Words(doc)) or record.json:
            text = words.text()
            given = record.json[:-1] or f'{{"text": {quote(text)}'
            line = f'{given}, "{ANALYSIS_FIELD}": [{", ".join(_sentences(words, text, record, roles))}]}}\n'
            # JSON allows these in a string, but many readers end a line there.
            yield line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _sentences(words: Words, text: str, record: Record, roles: bool) -> Iterator[str]:
    texts, (starts, ends), heads, has_head = words.texts, words.offsets(), words.heads(), words.ids(DEP)
    upos, xpos, features, relations = [words.labels(own, quote) for own in (POS, TAG, MORPH, DEP)]
    entities, origins = words.has_entities() and words.sentence_entities(), record.origins(words)
    predicates = _predicates(words, text) if roles else {}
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
        if roles:
            own = [
                f'{{"word": {at - first}, "arguments": [{found}]}}'
                for at in range(first, after)
                if (found := predicates.get(starts[at]))
            ]
            fields.append(f'"predicates": [{", ".join(own)}]')
        yield f"{{{', '.join(fields)}}}"


def _predicates(words: Words, text: str) -> dict[int, str]:
    """Each word's arguments, by its offset."""
    if len(words) and not words.doc.has_annotation("DEP"):
        raise ValueError("Roles are derived from the tree, and the pipeline gives none.")
    table = read_docs([words.doc])
    finder, (starts, ends) = ArgumentFinder(table), table.rows[:, [START, END]].T.tolist()
    return {
        start: ", ".join(
            _span(text, starts[first], ends[after - 1], role) for first, after, role in finder.arguments(word)
        )
        for word, start in enumerate(starts)
    }


def _span(text: str, start: int, end: int, label: str) -> str:
    return f'{{"text": {quote(text[start:end])}, "start": {start}, "end": {end}, "label": {quote(label)}}}'
