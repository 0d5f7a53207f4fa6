"""What `synsem parse` was asked to do, as plain data that can travel to a worker."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

MANIFEST = "synsem.manifest"


@dataclass(frozen=True)
class Recipe:
    """How to set up the pipeline."""

    pipeline: str = "zh_synsem"
    disable: tuple[str, ...] = ()
    gpu_id: int = -1
    dictionaries: tuple[Path, ...] = ()
    dictionary_encoding: str | None = None
    long_words: bool = False

    def load(self) -> "Language":
        from ..language.loading import add_dictionaries, load_pipeline

        nlp = load_pipeline(self.pipeline, self.disable, self.gpu_id)
        add_dictionaries(nlp, self.dictionaries, self.dictionary_encoding)
        if self.long_words and "synsem_long_words" not in nlp.pipe_names:
            nlp.add_pipe("synsem_long_words")
        return nlp


@dataclass(frozen=True)
class Formats:
    """How to read and write. The names are the options'."""

    input: str = "text"
    field: str = "text"
    encoding: str | None = None
    format: str = "conllu"
    shard_size: int = 500_000
