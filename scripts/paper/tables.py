"""Train and score the rows of both papers' tables, and write them into a page. Run again, it skips finished runs."""

import argparse
from pathlib import Path

import numpy as np
from spacy.cli._util import parse_config_overrides

from .experiments import Row, Table, plan_tables
from .report import between_markers, describe
from .runs import Data, Run, finish


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="gets a folder for each run")
    parser.add_argument("page", type=Path, help="a Markdown file with the markers")
    for name in Data._fields:
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--source", required=True, help="the tagger's knowledge source, as stored in the training data")
    parser.add_argument("--transformer", required=True)
    parser.add_argument("--tables", nargs="+", required=True, help="their names, as in the page's markers")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--jobs", type=int, default=1, help="runs at once")
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--set", nargs=argparse.REMAINDER, default=[], help="overrides for every run")
    options = parser.parse_args()
    data, shared = Data(*(getattr(options, name) for name in Data._fields)), parse_config_overrides(options.set)
    for name in options.tables:  # fails now, and not hours later
        between_markers(options.page.read_text(encoding="utf-8"), name, "")

    def runs_of(table: Table, row: Row) -> list[Run]:
        settings = (row.overrides | {"system.seed": seed} | shared for seed in table.seeds)
        return [Run.of(table.config, own, data, options.output) for own in settings]

    planned = {table.name: table for table in plan_tables(options.source, options.transformer, options.seeds)}
    tables = [planned[name] for name in options.tables]
    runs = [[runs_of(table, row) for row in table.rows] for table in tables]
    finish((run for by_row in runs for by_seed in by_row for run in by_seed), options.jobs, options.gpu_id)
    for table, by_row in zip(tables, runs, strict=True):
        results = [[run.result() for run in by_seed] for by_seed in by_row]
        counts = [np.array([own for own, _ in by_seed]) for by_seed in results]
        minutes = float(np.mean([own for by_seed in results for _, own in by_seed]))
        print(section := "\n".join(describe(table, counts, minutes)), end="\n\n")
        page = between_markers(options.page.read_text(encoding="utf-8"), table.name, section)
        options.page.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
