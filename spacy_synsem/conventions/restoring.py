"""Taking corrected default output back to GSD's conventions, in which the networks are trained.

The rules have no inverse. But wherever the user left the output as it was, the analysis that it came from is known.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from .standards import Analyses, Offsets, Word, compare

Labels = tuple[str, ...]


def restore_gsd(corpus: Sequence[Doc], analysed: Sequence[Doc]) -> list[Doc]:
    """`analysed` is a pipeline's analysis of the same texts, with `synsem_conventions` off.

    A corrected word keeps its edges and its head, and gets the labels that GSD most often has in place of its own.
    """
    analyses = compare(corpus, analysed)
    usual = _usual_labels(corpus, analyses)
    return [_restore(doc, own, usual) for doc, own in zip(corpus, analyses, strict=True)]


def _usual_labels(corpus: Sequence[Doc], analyses: Sequence[Analyses]) -> dict[Labels, Labels]:
    """GSD's commonest labels for each default word with its labels, and for the labels alone."""
    counts: dict[Labels, Counter[Labels]] = defaultdict(Counter)
    for doc, (_, gsd, default) in zip(corpus, analyses, strict=True):
        text = doc.text
        for (start, end), word in default.items():
            if (before := gsd.get((start, end))) and word.head[0] <= before.head[0] < word.head[1]:
                counts[word[:3]][before[:3]] += 1
                counts[text[start:end], *word[:3]][before[:3]] += 1
    return {key: own.most_common(1)[0][0] for key, own in counts.items()}


def _restore(doc: Doc, analyses: Analyses, usual: dict[Labels, Labels]) -> Doc:
    corrected, gsd, default = analyses
    text, parts = doc.text, _gsd_words(doc, analyses)
    tops = {span: _top(own, gsd) for span, own in parts.items()}
    relabelled: dict[Offsets, Word] = {}  # with the corrected tree
    undone: dict[Offsets, Word] = {}  # with GSD's arcs, wherever the default arc was not corrected
    for span, word in corrected.items():
        top, head = tops[span], tops[word.head]
        if top == head and word.head != span:  # a function word that is fused with its head again
            continue
        for part in parts[span]:
            if part != top:
                relabelled[part], undone[part] = gsd[part]._replace(head=top), gsd[part]
        pos, tag, relation = usual.get((text[span[0] : span[1]], *word[:3])) or usual.get(word[:3]) or word[:3]
        before = default.get(span) if top in gsd else None
        same_tags = before and word.pos in ("", before.pos) and word.tag in ("", before.tag)
        same_arc = before and (word.relation, word.head) == (before.relation, before.head)
        if top != span or (same_tags and (same_arc or not word.relation)):
            pos, tag = gsd[top].pos, gsd[top].tag
        relabelled[top] = Word(pos, tag, word.relation if head == top else relation, head)
        undone[top] = gsd[top]._replace(pos=pos, tag=tag) if same_arc else relabelled[top]
    starts = [token.idx for token in doc if token.is_sent_start]
    words: dict[Offsets, Word] = {}
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        own = {span: word for span, word in sorted(undone.items()) if start <= span[0] < end}
        # Half of a rule's change may have been corrected, and then undoing the other half leaves no tree.
        words |= own if _is_tree(own) else {span: relabelled[span] for span in own}
    return _doc_of(doc, words, starts)


def _gsd_words(doc: Doc, analyses: Analyses) -> dict[Offsets, list[Offsets]]:
    """For each corrected word: the parts that the rules joined into it, the word that they cut it from, or itself."""
    corrected, gsd, default = analyses
    by_start, ends = {span[0]: span for span in gsd}, {end for _, end in gsd}
    edges = {offset for entity in doc.ents for offset in (entity.start_char, entity.end_char)}
    edges |= {token.idx for token in doc if token.is_sent_start}
    parts, uncorrected = {span: [span] for span in corrected}, corrected.keys() & default.keys()
    for start, end in uncorrected:
        if start in by_start and end in ends:
            parts[start, end] = [by_start[offset] for offset in range(start, end) if offset in by_start]
        elif start in by_start and end not in edges and (rest := (end, by_start[start][1])) in uncorrected:
            is_linked = corrected[start, end].head == rest or corrected[rest].head == (start, end)
            if is_linked or not corrected[rest].relation:
                parts[start, end] = parts[rest] = [by_start[start]]
    return parts


def _top(parts: list[Offsets], gsd: dict[Offsets, Word]) -> Offsets:
    """Of a word's parts, the last that depends on no other."""
    return max(part for part in parts if part not in gsd or gsd[part].head == part or gsd[part].head not in parts)


def _is_tree(words: dict[Offsets, Word]) -> bool:
    reached = {span for span, word in words.items() if word.head == span}
    if len(reached) != 1:
        return False
    while more := {span for span, word in words.items() if word.head in reached} - reached:
        reached |= more
    return len(reached) == len(words)


def _doc_of(original: Doc, words: dict[Offsets, Word], sentence_starts: list[int]) -> Doc:
    """With only the kinds of annotation that the original has."""
    text, numbers = original.text, {span: number for number, span in enumerate(words)}
    following = [*(start for start, _ in words), len(text)][1:]
    columns: dict[str, Any] = {}
    if original.has_annotation("POS"):
        columns["pos"] = [word.pos for word in words.values()]
    if original.has_annotation("TAG"):
        columns["tags"] = [word.tag for word in words.values()]
    if original.has_annotation("DEP"):
        columns["deps"] = [word.relation for word in words.values()]
        columns["heads"] = [numbers[word.head] for word in words.values()]
    elif original.has_annotation("SENT_START"):
        columns["sent_starts"] = [start in sentence_starts for start, _ in words]
    spaces = [end < start for (_, end), start in zip(words, following, strict=True)]
    doc = Doc(original.vocab, words=[text[start:end] for start, end in words], spaces=spaces, **columns)
    if original.has_annotation("ENT_IOB"):
        doc.ents = [doc.char_span(entity.start_char, entity.end_char, entity.label) for entity in original.ents]
    return doc
