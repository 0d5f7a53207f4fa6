"""Writing a page on which displaCy draws each sentence's entities and tree."""

from collections.abc import Iterator
from html import escape
from itertools import count

from spacy.attrs import DEP, POS, TAG
from spacy.displacy.render import DependencyRenderer, EntityRenderer

from ..corpus.words import Words
from .formats import Analysed
from .spacing import each_on_one_line, on_one_line

_PAGE = """<!DOCTYPE html>
<html lang="zh"><head><meta charset="utf-8"><title>Entities and dependency trees</title>
<style>
figure { margin: 1em; border-top: 1px solid #ddd; font-family: Arial, sans-serif }
.tree, .entities { margin-top: 0.5em } .tree { overflow: auto hidden }
figcaption { color: #666 } .entities, .displacy-word { font-size: 20px } .entity { white-space: nowrap }
</style></head><body>
"""
_TREE_OPTIONS = {"compact": True, "distance": 110, "word_spacing": 35}


def write_html(analysed: Analysed) -> Iterator[str]:
    """displaCy escapes the text, and leaves the labels to us."""
    yield _PAGE
    # The renderers themselves, since `displacy.render` draws random ids, and a shard has to be the same each time.
    trees, highlighter, numbers = DependencyRenderer(_TREE_OPTIONS), EntityRenderer(), count()
    trees.lang = "zh"
    for doc, record in analysed:
        words = Words(doc)
        text, texts, (starts, ends) = words.text(), each_on_one_line(words.texts), words.offsets()
        tags = [upos or xpos for upos, xpos in zip(words.labels(POS, escape), words.labels(TAG, escape), strict=True)]
        heads, relations, has_entities = words.heads(), words.labels(DEP, escape), words.has_entities()
        sentences = zip(words.sentences, words.sentence_entities(), record.origins(words), strict=True)
        for (first, after), entities, origin in sentences:
            own = range(first, after)
            arcs = [_arc(at - first, heads[at] - first, relations[at]) for at in own if heads[at] != at]
            drawn = trees.render_svg(next(numbers), [{"text": texts[at], "tag": tags[at]} for at in own], arcs)
            # displaCy leaves room for round arcs, which are three times as high as compact ones.
            unused = trees.highest_level * trees.distance // 3
            drawn = f'<div class="tree"><div style="margin-top: -{unused}px">{drawn}</div></div>'
            if has_entities:
                spans = [(starts[one.first], ends[one.after - 1], one.label) for one in entities]
                drawn = _highlight(highlighter, text, starts[first], ends[after - 1], spans) + drawn
            caption = f"<figcaption>{escape(str(origin))}</figcaption>" if origin else ""
            yield f"<figure>{drawn}{caption}</figure>\n"
    yield "</body></html>\n"


def _arc(word: int, head: int, relation: str) -> dict[str, int | str]:
    start, end, direction = (word, head, "left") if word < head else (head, word, "right")
    return {"start": start, "end": end, "label": relation, "dir": direction}


def _highlight(renderer: EntityRenderer, text: str, start: int, end: int, spans: list[tuple[int, int, str]]) -> str:
    shown, entities = "", []
    for first, after, label in spans:
        shown += on_one_line(text[start:first])
        entity, start = on_one_line(text[first:after]), after
        entities.append({"start": len(shown), "end": len(shown) + len(entity), "label": escape(label)})
        shown += entity
    return renderer.render_ents(shown + on_one_line(text[start:end]), entities, None)
