"""What a trained tagger loses with its graphs emptied, and gains from the gold trees."""

import argparse
from pathlib import Path

import spacy

from spacy_synsem.evaluation.pairing import count_by_text, paired_interval, read_gold
from spacy_synsem.evaluation.scoring import METRICS, f_scores
from spacy_synsem.knowledge.facts import KINDS
from spacy_synsem.pipeline.tagger import Tagger
from spacy_synsem.sources.registry import Sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("treebank", type=Path, help="a CoNLL-U file")
    options = parser.parse_args()
    nlp, gold = (
        spacy.load(options.pipeline, disable=["seq2action_parser", "synsem_conventions"]),
        read_gold(options.treebank),
    )
    tagger = nlp.get_pipe("synsem_tagger")
    assert isinstance(tagger, Tagger)
    counts = {}
    for name, source in {"drafts": "draft", "empty": "none", "gold": f"file:{options.treebank}"}.items():
        tagger.sources = Sources(**dict.fromkeys(KINDS, source))
        counts[name] = count_by_text(nlp, gold)
        scores, intervals = 100 * f_scores(counts[name].sum(0)), 100 * paired_interval(counts[name], counts["drafts"])
        for metric in map(METRICS.index, ("words_f", "upos_f", "xpos_f")):
            low, high = intervals[metric]
            print(f"{name:7}{METRICS[metric]:8}{scores[metric]:.2f}  against drafts: {low:+.2f} to {high:+.2f}")


if __name__ == "__main__":
    main()
