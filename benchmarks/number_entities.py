"""How far the rules for numbers agree with zh_core_web_sm, on a file with one sentence a line."""

import argparse
import time
from collections import Counter
from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_synsem.entities import add_numbers, add_titles
from spacy_synsem.entities.grammar import NUMBER_LABELS
from spacy_synsem.tokens.docs import read_docs, write_docs
from spacy_synsem.tokens.table import ENT_IOB, ENT_TYPE


def numbers_of(doc: Doc) -> set[tuple[int, int, str]]:
    return {(span.start_char, span.end_char, span.label_) for span in doc.ents if span.label_ in NUMBER_LABELS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="lines to leave out at the start")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--show", action="store_true", help="print the disagreements")
    options = parser.parse_args()
    lines = options.sentences.read_text(encoding="utf-8").splitlines()[options.skip :][: options.count]
    # The peer takes a space for a word's end and often for an entity's, as in "2018 年".
    texts = ["".join(line.split()) for line in lines]

    nlp = spacy.load(options.pipeline)
    table = read_docs(list(nlp.pipe(texts, disable=["ner", "synsem_conventions"])))
    table.rows[:, ENT_IOB : ENT_TYPE + 1] = 0
    start = time.process_time()
    add_titles(table)
    add_numbers(table)
    print(f"{(time.process_time() - start) / len(table.text) * 1e6:.2f} µs a character")

    counts: Counter[tuple[str, str]] = Counter()
    for doc, peer_doc in zip(write_docs(table, nlp.vocab), spacy.load("zh_core_web_sm").pipe(texts), strict=True):
        ours, theirs = numbers_of(doc), numbers_of(peer_doc)
        for side, entities in (("ours", ours), ("theirs", theirs), ("both", ours & theirs)):
            counts.update((side, label) for *_, own in entities for label in (own, "all"))
        if options.show:
            for first, after, label in sorted(ours ^ theirs):
                side = "ours  " if (first, after, label) in ours else "theirs"
                print(side, f"{label:9}{doc.text[:first][-6:]}[{doc.text[first:after]}]{doc.text[after:][:6]}")
    print("| Label | Ours | Theirs | Both | F1 |\n|---|---|---|---|---|")
    for label in (*NUMBER_LABELS, "all"):
        own, peer, both = (counts[side, label] for side in ("ours", "theirs", "both"))
        print(f"| {label} | {own} | {peer} | {both} | {200 * both / max(own + peer, 1):.1f} |")


if __name__ == "__main__":
    main()
