"""Writing CoNLL-U from which the text can be rebuilt to the character."""

import unicodedata
from itertools import count

from spacy.tokens import Doc, Token

from ..corpus.conllu_reader import Block

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}


class ConlluWriter:
    """White space is not a word: it goes into SpacesBefore and SpacesAfter."""

    def __init__(self) -> None:
        self._numbers, self._before = count(1), ""

    def format(self, doc: Doc, origin: str = "") -> str:
        """With an origin, sentences are numbered within it, so that ids are unique across shards."""
        text, numbers = doc.text, count(1) if origin else self._numbers
        # In a sent_id, a slash is reserved.
        prefix, comments = (f"{origin.replace('/', '%2F')}:", [f"# origin = {origin}"]) if origin else ("", [])
        words = [token for token in doc if not token.is_space]
        self._before += text[: words[0].idx] if words else text
        ends = [*(word.idx for word in words[1:]), len(text)]
        after = {word.i: text[word.idx + len(word) : end] for word, end in zip(words, ends, strict=False)}
        blocks = []
        for sentence in doc.sents if words else ():
            if own := [token for token in sentence if not token.is_space]:
                blocks.append(_block([f"# sent_id = {prefix}{next(numbers)}", *comments], own, self._before, after))
                self._before = ""
        return "".join(blocks)


def reannotate(block: Block, doc: Doc, origin: str = "") -> str:
    """The block with new tags and a new tree. Enhanced dependencies, which would contradict it, are dropped."""
    lines, ids = list(block.comments), {token.i: token.i + 1 for token in doc}
    lines += [f"# origin = {origin}"] if origin else []
    for (_, (number, form, lemma, _, _, features, _, _, _, notes)), word in zip(block.rows, doc, strict=True):
        lemma = word.lemma_ if lemma == "_" else lemma
        lines += [block.ranges[number]] if number in block.ranges else []
        lines.append(_row(number, form, lemma, word.pos_, word.tag_, features, *_arc(word, ids), "", notes))
    return "\n".join(lines) + "\n\n"


def _row(*columns: str) -> str:
    return "\t".join(column or "_" for column in columns)


def _arc(word: Token, ids: dict[int, int]) -> tuple[str, str]:
    if not word.dep_:
        return "", ""
    return ("0", "root") if word.head == word else (str(ids[word.head.i]), word.dep_)


def _block(comments: list[str], words: list[Token], before: str, after: dict[int, str]) -> str:
    ids = {word.i: n for n, word in enumerate(words, 1)}
    text = "".join(_clean(word.text) + " " * bool(after[word.i]) for word in words).rstrip(" ")
    lines = [*comments, f"# text = {text}"]
    for word in words:
        notes = _notes(word.text, before if word is words[0] else "", after[word.i])
        form, lemma = _clean(word.text), _clean(word.lemma_)
        lines.append(_row(str(ids[word.i]), form, lemma, word.pos_, word.tag_, "", *_arc(word, ids), "", notes))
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
