"""The tokenizer: text in, a Doc of atoms out, marked as still to be segmented."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..text.atoms import find_atoms
from ..text.hints import Hints
from ..text.sentences import sentence_starts
from .reading import mark_unsegmented
from .writing import write_sentence_starts


class AtomTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        _check_encodable(text)
        atoms = find_atoms(text)
        starts, words, spaces = _tokens(text, atoms.starts)
        doc = Doc(self.vocab, words=words, spaces=spaces)
        if words:
            write_sentence_starts(doc, [bisect_left(starts, start) for start in sentence_starts(text, starts)])
        mark_unsegmented(doc, text, Hints.of(text, atoms))
        return doc


def _tokens(text: str, atom_starts: list[int]) -> tuple[list[int], list[str], list[bool]]:
    """Starts, texts and trailing spaces. As always in spaCy, one space belongs to the token before it."""
    if " " not in text:
        return atom_starts, [text[a:b] for a, b in pairwise([*atom_starts, len(text)])], [False] * len(atom_starts)
    starts: list[int] = []
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise([*atom_starts, len(text)]):
        if words and text[start] == " ":
            spaces[-1] = True
            start += 1
        if start < end:
            starts.append(start)
            words.append(text[start:end])
            spaces.append(False)
    return starts, words, spaces


def _check_encodable(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(
            f"The text holds the lone surrogate U+{ord(text[error.start]):04X} at offset {error.start}, which a Doc "
            "cannot store. It was probably cut in the middle of a character, or decoded with the wrong encoding."
        ) from None


def create_tokenizer() -> Callable[[Language], AtomTokenizer]:
    return lambda nlp: AtomTokenizer(nlp.vocab)
