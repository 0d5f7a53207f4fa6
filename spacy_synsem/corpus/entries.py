"""A sentence or paragraph of a corpus, whatever its format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..knowledge.facts import Facts
from ..knowledge.stored import store_facts
from ..tokens import UNSEGMENTED


@dataclass
class Entry:
    """Each sequence has an item for every word, or is None. An empty tag is unknown."""

    line: int
    words: Sequence[str]
    spaces: Sequence[bool] | None = None
    upos: Sequence[str] | None = None
    xpos: Sequence[str] | None = None
    heads: Sequence[int] | None = None  # the root is its own head
    relations: Sequence[str] | None = None
    constituents: Sequence[str] | None = None
    entities: Sequence[str] | None = None  # in IOB2
    is_sentence: bool = False  # and not a line that may hold several
    is_segmented: bool = True  # or else the words are just characters

    def to_doc(self, vocab: Vocab) -> Doc:
        doc = Doc(
            vocab,
            words=list(self.words),
            spaces=self.spaces or natural_spaces(self.words),
            pos=self.upos and list(self.upos),
            tags=self.xpos and list(self.xpos),
            heads=self.heads,
            deps=self.relations,
            sent_starts=[n == 0 for n in range(len(self.words))] if self.is_sentence and not self.heads else None,
            ents=self.entities and list(self.entities),
        )
        if not self.is_segmented:
            doc.user_data[UNSEGMENTED] = True
        if self.constituents:
            spans = pairwise([0, *accumulate(len(token.text_with_ws) for token in doc)])
            labelled = [(*span, label) for span, label in zip(spans, self.constituents, strict=True) if label]
            store_facts(doc, Facts(constituents=labelled), ["constituents"])
        return doc


def natural_spaces(words: Sequence[str]) -> list[bool]:
    """For words whose text is not recorded. A space after every word would give the segmentation away."""
    joints = (before[-1] + after[0] for before, after in pairwise(words))
    return [*(joint.isascii() and joint.isalnum() for joint in joints), False]


def text_comment(comments: Iterable[str]) -> str | None:
    """The sentence in `# text = ...`."""
    pairs = (comment[1:].partition("=") for comment in comments)
    return next((text.strip() for key, _, text in pairs if key.strip() == "text"), None)


def spaces_in(text: str | None, words: Sequence[str]) -> list[bool] | None:
    """Which words have white space after them, if they make up this text."""
    spaces, rest = [], text or ""
    for word in words:
        if not rest.startswith(word):
            return None
        spaces.append(rest[len(word) : len(word) + 1].isspace())
        rest = rest[len(word) :].lstrip()
    return None if rest else spaces
