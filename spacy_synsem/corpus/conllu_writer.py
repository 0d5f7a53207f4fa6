"""Writing CoNLL-U from which the text can be rebuilt to the character."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

from spacy.tokens import Doc, Token

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}


def format_conllu(docs: Iterable[Doc]) -> Iterator[str]:
    """One block a sentence. White space is not a word: it goes into SpacesBefore and SpacesAfter."""
    numbers, before = count(1), ""
    for doc in docs:
        text = doc.text
        if text.isspace():
            before += text
            continue
        sentences = [[token for token in sentence if not token.is_space] for sentence in doc.sents] if text else []
        words = [word for sentence in sentences for word in sentence]
        ends = [*(word.idx for word in words[1:]), len(text)]
        after = {word.i: text[word.idx + len(word) : end] for word, end in zip(words, ends, strict=False)}
        before += text[: words[0].idx] if words else ""
        for sentence in filter(None, sentences):
            yield _block(next(numbers), sentence, before, after)
            before = ""


def _block(number: int, words: list[Token], before: str, after: dict[int, str]) -> str:
    ids = {word.i: n for n, word in enumerate(words, 1)}
    text = "".join(_clean(word.text) + " " * bool(after[word.i]) for word in words).rstrip(" ")
    lines = [f"# sent_id = {number}", f"# text = {text}"]
    for word in words:
        head, relation = ("0", "root") if word.head == word else (str(ids[word.head.i]), word.dep_)
        tree = (head, relation) if word.dep_ else ("_", "_")
        notes = _notes(word.text, before if word is words[0] else "", after[word.i])
        columns = (str(ids[word.i]), _clean(word.text), _clean(word.lemma_), word.pos_, word.tag_, "", *tree, "", notes)
        lines.append("\t".join(column or "_" for column in columns))
    return "\n".join(lines) + "\n\n"


def _clean(form: str) -> str:
    """CoNLL-U allows only NFC, and single spaces inside a word."""
    return unicodedata.normalize("NFC", " ".join(form.split()))


def _notes(form: str, before: str, after: str) -> str:
    notes = []
    if _clean(form) != form:
        notes.append(f"OrigForm={_escape(form)}")
    if before:
        notes.append(f"SpacesBefore={_escape(before)}")
    if after != " ":
        notes.append(f"SpacesAfter={_escape(after)}" if after else "SpaceAfter=No")
    return "|".join(notes)


def _escape(text: str) -> str:
    def escape(character: str) -> str:
        if character.isascii() and character.isprintable():
            return character
        return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08X}"

    return "".join(_ESCAPES.get(character) or escape(character) for character in text)
