"""Sample the raw text that a pipeline carries, and rehearses when it is fine-tuned."""

import argparse
from itertools import accumulate
from pathlib import Path

from .sampling import sample_raw_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path, help="the folder of raw text")
    parser.add_argument("output", type=Path)
    parser.add_argument("--held-out", type=Path, nargs="+", required=True, help="corpora or folders to keep out")
    parser.add_argument("--characters", type=int, default=300_000)
    options = parser.parse_args()
    texts = [" ".join(excerpt.text.split()) for excerpt in sample_raw_text(options.raw, options.held_out)]
    totals = accumulate(map(len, texts))
    lines = (f"{text}\n" for text, total in zip(texts, totals, strict=True) if total <= options.characters)
    options.output.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
