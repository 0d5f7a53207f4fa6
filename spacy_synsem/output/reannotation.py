"""Writing a sentence of CoNLL-U again with a new analysis, whose words may differ from the given ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from spacy.tokens import Doc

from ..corpus.conllu_reader import DEPREL, FEATS, FORM, HEAD, LEMMA, MISC, PLACEHOLDERS, UPOS, XPOS, Block, Token
from ..corpus.entries import text_comment
from ..corpus.iob import MISC_KEY, MISC_KEYS, tags_in_misc
from ..corpus.records import Origin
from ..corpus.words import Words
from .conllu_columns import escape, fill_in_placeholders, format_rows, join_notes, or_blank, word_columns

_FROM_THE_FIRST = ("SpacesBefore", *MISC_KEYS)
_FROM_THE_LAST = ("SpaceAfter", "SpacesAfter")


def reannotate(block: Block, doc: Doc, name: str, *, origin: Origin | None = None) -> str:
    """Enhanced dependencies, which would contradict the new tree, are dropped. `name` serves if there is no sent_id."""
    words = Words(doc, keep_spaces=True)
    words.sentences = [(0, len(words))]
    columns, forms = [*map(list, word_columns(words))], block.column(FORM)
    starts = [*accumulate((len(form) + space for form, space in zip(forms, block.spaces(), strict=True)), initial=0)]
    # For each new word, the given words that it overlaps.
    sources = [
        slice(bisect_right(starts, start) - 1, bisect_left(starts, end))
        for start, end in zip(*words.offsets(), strict=True)
    ]
    _keep_given(columns, block, sources, words.texts)
    ranges = _restore_multiword_tokens(columns, block, sources) if block.ranges else {}

    comments = [comment for comment in block.comments if not comment.startswith(PLACEHOLDERS)]
    if not any(comment[1:].partition("=")[0].strip() == "sent_id" for comment in comments):
        comments.append(f"# sent_id = {name}")
    if origin:
        comments.append(f"# origin = {origin}")
    if text_comment(comments) is None:
        comments.append(f"# text = {_text(columns, ranges)}")
    comments += fill_in_placeholders(columns, 0, len(words))
    rows = format_rows(columns)
    for word, token in ranges.items():
        rows[word] = "\t".join(map(or_blank, token.columns)) + "\n" + rows[word]
    return "\n".join([*comments, *rows, "\n"])


def _keep_given(columns: list[list[str]], block: Block, sources: list[slice], texts: list[str]) -> None:
    """Forms, lemmas, FEATS and MISC are kept. Tags and the tree are kept where the pipeline gives none."""
    forms, lemmas, features, notes = map(block.column, (FORM, LEMMA, FEATS, MISC))
    has_entities = tags_in_misc(notes) is not None
    for word, own in enumerate(sources):
        entity = "" if has_entities else _notes(columns[MISC][word]).get(MISC_KEY, "")
        if texts[word] == "".join(forms[own]):
            columns[FORM][word] = texts[word]
        if all(lemmas[own]) and columns[FORM][word] == "".join(forms[own]):
            columns[LEMMA][word] = "".join(lemmas[own])
        if any(features[own]):
            columns[FEATS][word] = _join_features(features[own])
        given = _join_notes(notes[own], forms[own])
        if word + 1 < len(sources) and sources[word + 1].start < own.stop:  # the last part of a cut word has its notes
            given = "SpaceAfter=No"
        columns[MISC][word] = join_notes(entity and f"{MISC_KEY}={entity}", given)
    if texts == forms:
        for together in ((UPOS,), (XPOS,), (HEAD, DEPREL)):
            if set(columns[together[0]]) == {"_"}:
                for column in together:
                    columns[column] = [*map(or_blank, block.column(column))]


def _restore_multiword_tokens(columns: list[list[str]], block: Block, sources: list[slice]) -> dict[int, Token]:
    """A token grows with the words that its own were joined to. Where one word is left, that takes its form."""
    tokens, ranges = block.tokens(), {}
    numbers = {token.first: number for number, token in enumerate(tokens)} | {len(block.rows): len(tokens)}
    # The new words at which a token starts too.
    edges = [
        (word, numbers[own.start])
        for word, own in enumerate(sources)
        if own.start in numbers and (not word or sources[word - 1].stop <= own.start)
    ]
    for (first, start), (after, end) in pairwise([*edges, (len(sources), len(tokens))]):
        if any(token in block.ranges for token in tokens[start:end]):
            forms = [token.columns[FORM] for token in tokens[start:end]]
            notes = _join_notes(
                [own.columns[MISC] if own.columns[MISC] != "_" else "" for own in tokens[start:end]], forms
            )
            for word in range(first, after):  # only the token may have its spacing
                kept = (note for note in columns[MISC][word].split("|") if note.partition("=")[0] not in _FROM_THE_LAST)
                columns[MISC][word] = join_notes(*kept)
            if after - first > 1:
                features = tokens[start].columns[FEATS] if end - start == 1 else ""  # may have Typo=Yes
                row = [f"{first + 1}-{after}", "".join(forms), "", "", "", features, "", "", "", notes]
                ranges[first] = Token(first, after, row)
            else:
                columns[FORM][first] = "".join(forms)
                columns[MISC][first] = _format_notes(_notes(notes) | _notes(columns[MISC][first]))
    return ranges


def _text(columns: list[list[str]], ranges: dict[int, Token]) -> str:
    text, word = "", 0
    while word < len(columns[FORM]):
        token = ranges.get(word) or Token(word, word + 1, [column[word] for column in columns])
        text += token.columns[FORM] + " " * ("SpaceAfter=No" not in token.columns[MISC].split("|"))
        word = token.after
    return text.strip()


def _join_features(parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    values: dict[str, set[str]] = {}
    for key, value in (pair for part in parts for pair in _notes(part).items()):
        values.setdefault(key, set()).update(value.split(","))
    return _format_notes({key: ",".join(sorted(values[key], key=str.lower)) for key in sorted(values, key=str.lower)})


def _join_notes(parts: Sequence[str], forms: Sequence[str]) -> str:
    """The MISC of a word from that of its parts. Values that differ are joined by a plus sign."""
    if len(parts) == 1:
        return parts[0]
    notes, joined = [*map(_notes, parts)], {}
    for key in dict.fromkeys(key for own in notes for key in own):
        if key in _FROM_THE_FIRST or key in _FROM_THE_LAST:
            if key in (edge := notes[-1 if key in _FROM_THE_LAST else 0]):
                joined[key] = edge[key]
        elif key == "OrigForm":
            joined[key] = "".join(own.get(key, escape(form)) for own, form in zip(notes, forms, strict=True))
        else:
            values = [own[key] for own in notes if key in own]
            joined[key] = "+".join(values if len(set(values)) > 1 else values[:1])
    return _format_notes(joined)


def _notes(column: str) -> dict[str, str]:
    return dict(note.partition("=")[::2] for note in column.split("|") if note)


def _format_notes(notes: dict[str, str]) -> str:
    return "|".join(f"{key}={value}" if value else key for key, value in notes.items())
