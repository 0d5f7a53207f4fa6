"""What `synsem parse` was asked to do, as plain data that can travel to a worker."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.files import Line
from ..output.formats import FORMATS

if TYPE_CHECKING:
    from spacy.language import Language

    from ..corpus.records import Record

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
    unwrap: bool = False

    def load(self) -> "Language":
        from ..language.loading import add_dictionaries, load_pipeline

        nlp = load_pipeline(self.pipeline, self.disable, self.gpu_id)
        if self.unwrap:
            if not hasattr(nlp.tokenizer, "unwrap"):
                raise ValueError("The pipeline's tokenizer cannot unwrap text.")
            nlp.tokenizer.unwrap = True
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
    unwrap: bool = False

    def read(
        self, nlp: "Language", path: Path, lines: Iterable[Line | None], *, traced: bool = False
    ) -> Iterator["Record | None"]:
        from ..corpus.records import RecordReader

        reader = RecordReader(nlp, path, self.field, output_field=FORMATS[self.format].field, traced=traced)
        return getattr(reader, self.input)(lines)
