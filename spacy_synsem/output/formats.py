"""The formats that `synsem parse` writes. Each turns analysed records into pieces of text."""

import json
from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import Any

from spacy import displacy
from spacy.tokens import Doc, Span, Token

from ..corpus.records import ANALYSIS_FIELD, Record
from .conllu_writer import ConlluWriter, reannotate

Analysed = Iterable[tuple[Doc, Record]]

_PAGE = """<!DOCTYPE html>
<html lang="zh"><head><meta charset="utf-8"><title>Dependency trees</title>
<style>figure { margin: 1em; overflow-x: auto } .displacy-word { font-size: 20px }</style></head><body>
"""
_TREE_OPTIONS = {"compact": True, "distance": 110, "word_spacing": 35}


def conllu(analysed: Analysed) -> Iterator[str]:
    writer = ConlluWriter()
    for doc, record in analysed:
        is_same = record.block and len(record.block.rows) == len(doc)  # and not if words were joined
        origin = str(record.origin or "")
        yield reannotate(record.block, doc, origin) if record.block and is_same else writer.format(doc, origin)


def words(analysed: Analysed) -> Iterator[str]:
    return _one_sentence_a_line(analysed, lambda word: word.text)


def tagged(analysed: Analysed) -> Iterator[str]:
    return _one_sentence_a_line(analysed, lambda word: f"{word.text}/{word.pos_ or word.tag_}")


def jsonl(analysed: Analysed) -> Iterator[str]:
    for doc, record in analysed:
        origin = record.origin._asdict() if record.origin else {}
        sentences = [origin | _describe(sentence) for sentence in _sentences(doc)]
        if sentences or record.fields:
            fields = record.fields or {"text": doc.text}
            yield json.dumps(fields | {ANALYSIS_FIELD: sentences}, ensure_ascii=False) + "\n"


def html(analysed: Analysed) -> Iterator[str]:
    yield _PAGE
    for doc, record in analysed:
        caption = f"<figcaption>{escape(str(record.origin))}</figcaption>" if record.origin else ""
        for sentence in _sentences(doc):
            described = _describe(sentence)["words"]
            arcs = [
                {
                    "start": min(n, head),
                    "end": max(n, head),
                    "label": word["dep"],
                    "dir": "left" if n < head else "right",
                }
                for n, word in enumerate(described)
                if (head := word["head"]) not in (n, None)
            ]
            tree = {
                "words": [{"text": word["text"], "tag": word["pos"]} for word in described],
                "arcs": arcs,
                "settings": {"lang": "zh", "direction": "ltr"},
            }
            # displaCy escapes the words.
            drawn = displacy.render(tree, manual=True, jupyter=False, options=_TREE_OPTIONS)
            yield f"<figure>{drawn}{caption}</figure>\n"
    yield "</body></html>\n"


def _sentences(doc: Doc) -> list[Span]:
    return [sentence for sentence in doc.sents if not all(token.is_space for token in sentence)] if len(doc) else []


def _one_sentence_a_line(analysed: Analysed, show: Callable[[Token], str]) -> Iterator[str]:
    for doc, record in analysed:
        # A space inside a word becomes a no-break space, so that spaces part the words.
        lines = [
            " ".join("\xa0".join(show(word).split()) for word in sentence if not word.is_space)
            for sentence in _sentences(doc)
        ]
        if lines or isinstance(record.text, Doc):  # with one sentence a line, the lines stay in step
            prefix = f"{record.origin}\t" if record.origin else ""
            yield "".join(f"{prefix}{line}\n" for line in lines or [""])


def _describe(sentence: Span) -> dict[str, Any]:
    own = [token for token in sentence if not token.is_space]
    numbers = {token.i: number for number, token in enumerate(own)}
    described = [
        {
            "text": token.text,
            "start": token.idx,
            "end": token.idx + len(token),
            "pos": token.pos_,
            "tag": token.tag_,
            "head": numbers[token.head.i] if token.dep_ else None,
            "dep": token.dep_,
        }
        for token in own
    ]
    return {"start": described[0]["start"], "end": described[-1]["end"], "words": described}
