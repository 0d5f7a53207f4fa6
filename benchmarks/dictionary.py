"""What a dictionary's strength does: recall of added unknown words, and damage from an unrelated list."""

import argparse
from pathlib import Path

import spacy

from spacy_synsem.corpus.dictionary_file import read_dictionary
from spacy_synsem.evaluation.pairing import count_by_text, read_gold
from spacy_synsem.evaluation.scoring import named_scores
from spacy_synsem.language.tokenizer import AtomTokenizer
from spacy_synsem.search import constraints
from spacy_synsem.text.folding import fold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("train", type=Path)
    parser.add_argument("dev", type=Path)
    parser.add_argument("unrelated", type=Path, help="a large dictionary; its words that are dev's are left out")
    parser.add_argument("--strengths", type=float, nargs="+", default=[constraints.MATCH_STRENGTH])
    options = parser.parse_args()
    gold = read_gold(options.dev)
    known = {fold(token.text) for doc in read_gold(options.train) for token in doc}
    unknown = {token.text for doc in gold for token in doc if fold(token.text) not in known and len(token) > 1}
    # An entry that joins whole words of dev does what it was added for. Any other can only do damage.
    wanted = {doc[i : i + n].text for doc in gold for n in range(1, 6) for i in range(len(doc))}
    unrelated = [word for word, _ in read_dictionary(options.unrelated, ()) if word not in wanted]
    print(f"{len(unknown):,} unknown words, {len(unrelated):,} unrelated entries")
    for title, entries in (("no dictionary", []), ("unknown words", unknown), ("unrelated", unrelated)):
        nlp = spacy.load(options.pipeline, disable=["seq2action_parser", "synsem_conventions"])
        assert isinstance(nlp.tokenizer, AtomTokenizer)
        nlp.tokenizer.add_words(entries)
        for strength in options.strengths if entries else [0]:
            constraints.MATCH_STRENGTH = strength
            found = [{(t.idx, t.text) for t in doc} for doc in nlp.pipe(doc.text for doc in gold)]
            hits = [
                (t.idx, t.text) in own for doc, own in zip(gold, found, strict=True) for t in doc if t.text in unknown
            ]
            words = named_scores(count_by_text(nlp, gold).sum(0))["words_f"] or 0
            print(
                f"{title:14} strength {strength:<4} recall {100 * sum(hits) / len(hits):.1f}  Words {100 * words:.2f}"
            )


if __name__ == "__main__":
    main()
