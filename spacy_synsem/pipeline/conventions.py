"""The `synsem_conventions` component: from GSD's analysis to dictionary words and UD's Chinese guidelines."""

from spacy.language import Language
from spacy.vocab import Vocab

from ..conventions import apply_conventions
from ..language.extensions import register_extensions
from ..language.stages import BatchCache
from ..tokens.table import TokenTable
from .component import TableComponent


class Conventions(TableComponent):
    def __init__(self, vocab: Vocab, name: str, *, words: bool) -> None:
        super().__init__(vocab, name)
        self.rewrites_words = words

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable:
        return apply_conventions(table, self.vocab.strings, words=self.rewrites_words)


@Language.factory(
    "synsem_conventions",
    default_config={"words": True},
    requires=["token.pos", "token.tag"],
    assigns=["token.pos", "token.tag", "token.morph"],
    retokenizes=True,
)
def make_conventions(nlp: Language, name: str, words: bool) -> Conventions:
    register_extensions()
    return Conventions(nlp.vocab, name, words=words)
