"""Score a pipeline from raw text, or a file of predictions, against a gold corpus."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..corpus.files import written_whole
from .corpora import FORMATS, add_corpus_arguments, files_of, format_of, positive, read
from .guard import SCORES, check_output
from .pipelines import add_pipeline_arguments


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, help="a file or a folder; with --split, its test part")
    parser.add_argument("--predicted", type=Path, metavar="FILE", help="score this instead of a pipeline")
    parser.add_argument("--predicted-format", choices=FORMATS, help="if it is not the gold corpus's; then in UTF-8")
    parser.add_argument("--train", type=Path, nargs="+", metavar="CORPUS", help="words that this lacks are unknown")
    parser.add_argument("--per-text", type=positive, default=10, metavar="N", help="sentences joined into a text (10)")
    parser.add_argument("--errors", type=int, default=5, metavar="N", help="how many of the commonest errors (5)")
    parser.add_argument("--output", "-o", type=Path, help="also write the scores here, as JSON")
    add_corpus_arguments(parser)
    add_pipeline_arguments(parser)


def run(options: Namespace) -> None:
    options.gold.stat()
    files = files_of(options, [options.gold], "test")
    training_files = options.train or (files_of(options, [options.gold], "train") if options.split else [])
    if options.output:
        check_output(options.output, SCORES, [*files, *training_files, options.predicted])

    from spacy.vocab import Vocab

    from ..corpus.readers import read_placed
    from ..evaluation.pairing import join_sentences, pair_with_file, pair_with_pipeline
    from ..evaluation.report import Report
    from ..language.loading import load_pipeline

    vocab = Vocab()
    gold = list(read_placed(files, vocab, format_of(options), options.encoding))
    training = read(options, training_files, vocab) if training_files else []
    if options.predicted:
        form = (options.predicted_format, None) if options.predicted_format else (format_of(options), options.encoding)
        pairs = pair_with_file(read_placed([options.predicted], vocab, *form), gold)
    else:
        nlp = load_pipeline(options.pipeline, options.disable, options.gpu_id)
        pairs = pair_with_pipeline(nlp, join_sentences([doc for _, doc in gold], options.per_text))
    report = Report.of(pairs, training)
    print(report.describe(options.errors))
    if options.output:
        with written_whole(options.output) as temporary:
            temporary.write_text(json.dumps(report.to_json(), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
