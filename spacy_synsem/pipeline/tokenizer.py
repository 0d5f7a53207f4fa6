"""The tokenizer: text in, a Doc of atoms out, marked as still to be segmented."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..text.atoms import find_atoms
from ..text.hints import Hints
from ..text.sentences import sentence_starts
from .reading import mark_unsegmented


class AtomTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        _check_encodable(text)
        atoms = list(find_atoms(text))
        words: list[str] = []
        spaces: list[bool] = []
        offsets: list[int] = []
        for start, end, _ in atoms:
            if words and text[start] == " ":
                spaces[-1] = True
                start += 1
            if start < end:
                words.append(text[start:end])
                spaces.append(False)
                offsets.append(start)
        starts = set(sentence_starts(text, offsets))
        doc = Doc(self.vocab, words=words, spaces=spaces, sent_starts=[offset in starts for offset in offsets])
        mark_unsegmented(doc, Hints.of(text, atoms))
        return doc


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
