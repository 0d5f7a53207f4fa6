"""Filling in, by a trained pipeline, what a corpus leaves unannotated."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from spacy.attrs import DEP, HEAD, POS, SENT_START, TAG
from spacy.language import Language
from spacy.tokens import Doc, Token

from ..pipeline.segmenter import Tag
from .annotating import has_tree

_RAREST_GUESS = 0.1  # the share of a given tag's words that a guessed partner needs, to make a label


@dataclass
class Completed:
    docs: list[Doc]
    # Each label in the Docs, and the pipeline's commonest label for those words.
    tags: dict[Tag, Tag]
    relations: dict[str, str]


def complete(nlp: Language, docs: Sequence[Doc], known: Collection[Tag]) -> Completed:
    """Training on the pipeline's own answer keeps what the corpus is silent about from drifting."""
    guesses, completed = reanalyse(nlp, docs), reanalyse(nlp, docs, POS, TAG)
    for doc, own in zip(docs, completed, strict=True):
        if has_tree(doc):
            own.from_array([HEAD, DEP], doc.to_array([HEAD, DEP]))
    given, words, guessed = (
        [word for doc in own for word in doc if not word.text.isspace()] for own in (docs, completed, guesses)
    )
    _drop_rare_guesses(given, words, known)
    tags: dict[Tag, Counter[Tag]] = defaultdict(Counter)
    relations: dict[str, Counter[str]] = defaultdict(Counter)
    for word, guess in zip(words, guessed, strict=True):
        tags[_tag(word)][_tag(guess)] += 1
        relations[word.dep_][guess.dep_] += 1
    return Completed(
        completed,
        {tag: counts.most_common(1)[0][0] for tag, counts in tags.items()},
        {relation: counts.most_common(1)[0][0] for relation, counts in relations.items()},
    )


def _drop_rare_guesses(given: Sequence[Token], words: Sequence[Token], known: Collection[Tag]) -> None:
    """A new XPOS gets its UPOS by guess, and every slip of that guess would become a label."""
    pairs: dict[Tag, Counter[Tag]] = defaultdict(Counter)
    for original, word in zip(given, words, strict=True):
        pairs[_tag(original)][_tag(word)] += 1
    for original, word in zip(given, words, strict=True):
        counts = pairs[_tag(original)]
        if _tag(word) not in known and counts[_tag(word)] < max(2, _RAREST_GUESS * counts.total()):
            word.pos_, word.tag_ = counts.most_common(1)[0][0]


def reanalyse(nlp: Language, docs: Sequence[Doc], *kept: int) -> list[Doc]:
    """New Docs with the same words and sentences, in which these attributes are given."""
    return list(nlp.pipe(_bare(nlp, doc, *kept) for doc in docs))


def _bare(nlp: Language, doc: Doc, *kept: int) -> Doc:
    for token in doc:
        nlp.vocab.strings.add(token.tag_)
        nlp.vocab.strings.add(token.dep_)
    bare = Doc(nlp.vocab, words=[token.text for token in doc], spaces=[bool(token.whitespace_) for token in doc])
    return bare.from_array([SENT_START, *kept], doc.to_array([SENT_START, *kept]))


def _tag(token: Token) -> Tag:
    return Tag(token.pos_, token.tag_)
