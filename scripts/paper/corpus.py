"""Convert a training corpus to simplified script, and store an outside toolkit's facts in it."""

import argparse
from pathlib import Path

from spacy.attrs import DEP, HEAD, POS, TAG
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_synsem.corpus.docbin import read_docs, write_docs
from spacy_synsem.knowledge.facts import KINDS
from spacy_synsem.sources.registry import Sources
from spacy_synsem.training.annotating import add_facts

from .simplifying import simplified


def in_simplified_script(doc: Doc) -> Doc:
    """The text is converted whole, since a character's neighbours can decide its form."""
    if len(text := simplified(doc.text)) != len(doc.text):
        raise ValueError(f"Simplifying changes the length of {doc.text[:20]!r}.")
    words = [text[token.idx : token.idx + len(token)] for token in doc]
    converted = Doc(doc.vocab, words=words, spaces=[bool(token.whitespace_) for token in doc])
    columns = [POS, TAG, HEAD, DEP] if doc.has_annotation("DEP") else [POS, TAG]
    return converted.from_array(columns, doc.to_array(columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--source", required=True, help="a knowledge source, such as pipeline:zh_core_web_md")
    options = parser.parse_args()
    docs = list(map(in_simplified_script, read_docs(options.corpus, Vocab())))
    add_facts(docs, Sources(**dict.fromkeys(KINDS, options.source)))
    print(f"Wrote {write_docs(docs, options.output):,} Docs to {options.output}")


if __name__ == "__main__":
    main()
