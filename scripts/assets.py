"""The project's data files: assets/files.tsv lists them, and assets/sources.tsv credits their sources."""

import csv
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).parents[1] / "assets"
KINDS = ("treebank", "entities", "lists", "raw")


class Asset(NamedTuple):
    source: str
    name: str  # once fetched, the file is <downloads>/<kind>/<name>
    md5: str
    path: str  # owner/repository/commit/file
    kind: str
    content: str
    credit: str
    licence: str


def read_assets(kinds: Collection[str] = KINDS) -> list[Asset]:
    sources = {row["source"]: row for row in _rows("sources.tsv")}
    assets = (Asset(**row | sources[row["source"]]) for row in _rows("files.tsv"))
    return [asset for asset in assets if asset.kind in kinds]


def credit_table(kinds: Collection[str]) -> str:
    """Markdown for a model card, with a row for each source."""
    rows = [("Data", "From", "Licence"), ("---",) * 3]
    for asset in {asset.source: asset for asset in read_assets(kinds)}.values():
        repository = "/".join(asset.path.split("/")[:2])
        rows.append((asset.content, f"[{asset.credit}](https://github.com/{repository})", asset.licence))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _rows(name: str) -> list[dict[str, str]]:
    with (TABLES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
