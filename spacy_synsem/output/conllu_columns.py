"""What a pipeline's analysis puts into CoNLL-U's columns."""

import unicodedata
from functools import lru_cache
from itertools import chain, compress, count
from operator import eq

from spacy.attrs import DEP, MORPH, POS, TAG

from ..corpus.conllu_reader import COLUMNS, DEPREL, HEAD, MISC, PLACEHOLDERS, UPOS
from ..corpus.iob import MISC_KEY
from ..corpus.words import Words
from .spacing import each_on_one_line

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}


def word_columns(words: Words) -> list[list[str]]:
    """From ID to MISC, each for all the words. MISC has no spacing yet, and an empty string for nothing."""
    forms, lemmas, heads, relations = _clean(words.texts), words.lemmas(), words.heads(), words.labels(DEP, or_blank)
    ids = [*chain.from_iterable([_numbers(after - first) for first, after in words.sentences])]
    head_ids, notes = [ids[head] for head in heads], words.entity_tags("", _entity_note)
    for at in compress(count(), map(eq, heads, count())):
        head_ids[at], relations[at] = ("_", "_") if relations[at] == "_" else ("0", "root")
    if forms is not words.texts:
        changes = zip(notes, forms, words.texts, strict=True)
        notes = [join_notes(own, f"OrigForm={escape(text)}") if form != text else own for own, form, text in changes]
    lemmas = forms if lemmas is words.texts else [*map(or_blank, _clean(lemmas))]
    tags = [words.labels(own, or_blank) for own in (POS, TAG, MORPH)]
    return [ids, forms, lemmas, *tags, head_ids, relations, ["_"] * len(ids), notes]


def fill_in_placeholders(columns: list[list[str]], first: int, after: int) -> list[str]:
    """Valid CoNLL-U has a UPOS and a tree, which a pipeline may not give. Returns any comment that says so."""
    filled, others, own = [], after - first - 1, slice(first, after)
    if "_" in columns[UPOS][own]:
        filled.append(UPOS)
        columns[UPOS][own] = ["X" if tag == "_" else tag for tag in columns[UPOS][own]]
    if "_" in columns[HEAD][own]:
        filled += [HEAD, DEPREL]
        columns[HEAD][own], columns[DEPREL][own] = ["0", *["1"] * others], ["root", *["dep"] * others]
    return [PLACEHOLDERS + " ".join(COLUMNS[column] for column in filled)] if filled else []


def format_rows(columns: list[list[str]]) -> list[str]:
    return [*map("\t".join, zip(*columns[:MISC], [note or "_" for note in columns[MISC]], strict=True))]


def or_blank(cell: str) -> str:
    return cell or "_"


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
def _entity_note(tag: str) -> str:
    return f"{MISC_KEY}=" + "".join(character if character.isalnum() else escape(character) for character in tag)


@lru_cache(maxsize=256)
def _numbers(last: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, last + 1)))


def _clean(texts: list[str]) -> list[str]:
    """CoNLL-U allows only NFC, and single spaces inside a word."""
    texts = each_on_one_line(texts)
    if unicodedata.is_normalized("NFC", " ".join(texts)):
        return texts
    return [unicodedata.normalize("NFC", text) for text in texts]
