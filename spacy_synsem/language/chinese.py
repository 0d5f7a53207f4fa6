"""spaCy's Chinese, adapted to a pipeline whose components make the words."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import regex
from spacy.attrs import IS_STOP, LIKE_NUM
from spacy.lang.zh import Chinese
from spacy.lang.zh.lex_attrs import like_num
from spacy.lang.zh.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import Optimizer

from ..pipeline.analyser import Analyser
from ..pipeline.wrapping import shim_of
from ..text.folding import fold
from .glossary import extend_glossary
from .noun_chunks import noun_chunks
from .parcels import pack, unpack

_DIGIT = "[零〇一二两三四五六七八九]"
_HAS_NUMERAL = regex.compile(rf"\P{{Numeric_Type=None}}|{_DIGIT}")
_NUMBER = regex.compile(rf"(?:\d[\d.]*+|{_DIGIT}|十)(?:\d|{_DIGIT}|[十百千万亿])*(?:点{_DIGIT}+[万亿]?)?")


class SynsemChinese(Chinese):
    def make_doc(self, text: str) -> Doc:
        """Words without annotation, as matchers' patterns need. Before training, the tokenizer's atoms."""
        doc = super().make_doc(text)
        for _, component in (*self.pipeline, *self.components):
            if isinstance(component, Analyser) and shim_of(component.model).is_built:
                doc = component(doc)
                return Doc(self.vocab, words=[t.text for t in doc], spaces=[bool(t.whitespace_) for t in doc])
        return doc

    def _ensure_doc(self, doc_like: str | Doc | bytes) -> Doc:
        """`__call__` and `pipe` start from atoms, so that the networks run once, and in batches."""
        return super().make_doc(doc_like) if isinstance(doc_like, str) else super()._ensure_doc(doc_like)

    def _multiprocessing_pipe(
        self, texts: Iterable[str | Doc], pipes: Iterable[Callable[..., Iterator[Doc]]], n_process: int, batch_size: int
    ) -> Iterator[Doc]:
        return unpack(super()._multiprocessing_pipe(texts, [*pipes, pack], n_process, batch_size), self.vocab)

    def evaluate(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        # spaCy calls make_doc on every text only to time it, which would analyse the text twice.
        examples = list(examples)
        vars(self)["make_doc"] = super().make_doc
        try:
            return super().evaluate(examples, **settings)
        finally:
            del vars(self)["make_doc"]

    def create_optimizer(self) -> Optimizer:
        # spaCy does not fill in variables here, and our schedules refer to training.max_steps.
        return registry.resolve({"optimizer": self.config.interpolate()["training"]["optimizer"]})["optimizer"]


def is_stop(word: str) -> bool:
    return word in STOP_WORDS or fold(word) in STOP_WORDS


def is_number(word: str) -> bool:
    folded = fold(word)
    if not _HAS_NUMERAL.search(folded):  # spaCy's test is slow, and runs for every new word
        return False
    return like_num(word) or like_num(folded) or bool(_NUMBER.fullmatch(folded))


def set_up_language(nlp: Language) -> Language:
    nlp.__class__ = SynsemChinese  # spaCy allows a callback no other way to a subclass
    nlp.vocab.get_noun_chunks = noun_chunks
    nlp.vocab.lex_attr_getters.update({IS_STOP: is_stop, LIKE_NUM: is_number})
    extend_glossary()
    return nlp


def create_language_setup() -> Callable[[Language], Language]:
    return set_up_language
