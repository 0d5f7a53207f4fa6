"""Chinese, with `make_doc` giving words although the tokenizer does not."""

from collections.abc import Callable

from spacy.language import Language


def create_language_setup() -> Callable[[Language], Language]:
    return lambda nlp: nlp
