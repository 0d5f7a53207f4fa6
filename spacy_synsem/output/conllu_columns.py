"""What a pipeline's analysis puts into CoNLL-U's columns."""

import unicodedata
from functools import lru_cache

from spacy.attrs import DEP, MORPH, POS, TAG

from ..corpus.conllu_reader import COLUMNS, DEPREL, HEAD, ID, PLACEHOLDERS, UPOS
from ..corpus.iob import MISC_KEY
from ..corpus.words import Words
from .spacing import each_on_one_line

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}


def word_columns(words: Words) -> list[list[str]]:
    """From ID to MISC, each for all the words. An empty string stands for `_`, and MISC has no spacing yet."""
    forms, lemmas, relations, heads = _clean(words.texts), words.lemmas(), words.labels(DEP), words.heads()
    ids = [str(number) for first, after in words.sentences for number in range(1, after - first + 1)]
    notes = [tag and f"{MISC_KEY}={_escape_label(tag)}" for tag in words.entity_tags()]
    if forms != words.texts:
        changes = zip(notes, forms, words.texts, strict=True)
        notes = [join_notes(own, f"OrigForm={escape(text)}") if form != text else own for own, form, text in changes]
    return [
        ids,
        forms,
        forms if lemmas is words.texts else _clean(lemmas),
        *map(words.labels, (POS, TAG, MORPH)),
        [relations[at] and (ids[head] if head != at else "0") for at, head in enumerate(heads)],
        [relations[at] and (relations[at] if head != at else "root") for at, head in enumerate(heads)],
        [""] * len(ids),
        notes,
    ]


def format_sentence(comments: list[str], columns: list[list[str]], ranges: dict[int, str] | None = None) -> str:
    """`ranges` has the lines of multiword tokens, by their first word."""
    if filled := _fill_in_placeholders(columns):
        comments = [*comments, PLACEHOLDERS + " ".join(COLUMNS[column] for column in filled)]
    columns = [[cell or "_" for cell in column] if "" in column else column for column in columns]
    rows = [*map("\t".join, zip(*columns, strict=True))]
    for word, line in (ranges or {}).items():
        rows[word] = f"{line}\n{rows[word]}"
    return "\n".join([*comments, *rows, "\n"])


def _fill_in_placeholders(columns: list[list[str]]) -> list[int]:
    """Valid CoNLL-U has a UPOS and a tree, which a pipeline may not give."""
    filled, others = [], len(columns[ID]) - 1
    if "" in columns[UPOS]:
        filled.append(UPOS)
        columns[UPOS] = [tag or "X" for tag in columns[UPOS]]
    if "" in columns[HEAD]:
        filled += [HEAD, DEPREL]
        columns[HEAD], columns[DEPREL] = ["0", *["1"] * others], ["root", *["dep"] * others]
    return filled


def join_notes(*notes: str) -> str:
    return "|".join(filter(None, notes))


@lru_cache(maxsize=256)
def escape(text: str) -> str:
    return "".join(_ESCAPES.get(character) or _escape_character(character) for character in text)


def _escape_character(character: str) -> str:
    if character.isascii() and character.isprintable():
        return character
    return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08X}"


@lru_cache(maxsize=256)
def _escape_label(label: str) -> str:
    return "".join(character if character.isalnum() else escape(character) for character in label)


def _clean(texts: list[str]) -> list[str]:
    """CoNLL-U allows only NFC, and single spaces inside a word."""
    texts = each_on_one_line(texts)
    if unicodedata.is_normalized("NFC", " ".join(texts)):
        return texts
    return [unicodedata.normalize("NFC", text) for text in texts]
