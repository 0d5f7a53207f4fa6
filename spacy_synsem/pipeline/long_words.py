"""The `synsem_long_words` component: whole names, entities and dates as words."""

from spacy.language import Language

from ..conventions import join_long_words
from ..language.extensions import register_extensions
from ..language.stages import BatchCache
from ..tokens.table import TokenTable
from .component import TableComponent


class LongWords(TableComponent):
    rewrites_words = True

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable:
        return join_long_words(table, self.vocab.strings)


@Language.factory("synsem_long_words", requires=["token.pos", "token.tag"], retokenizes=True)
def make_long_words(nlp: Language, name: str) -> LongWords:
    register_extensions()
    return LongWords(nlp.vocab, name)
