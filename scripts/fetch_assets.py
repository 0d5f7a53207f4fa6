"""Fetch the project's data files, and fail on a wrong checksum, which `spacy project assets` does not."""

import argparse
import sys
from pathlib import Path
from urllib.parse import quote

from weasel.util import download_file, get_checksum

from spacy_synsem.corpus.files import written_whole

from .assets import KINDS, Asset, read_assets


def fetch(asset: Asset, source: str, downloads: Path) -> None:
    path = downloads / asset.kind / asset.name
    if path.is_file() and get_checksum(path) == asset.md5:
        return
    origin = f"{source.rstrip('/')}/{quote(asset.path) if source.startswith(('http://', 'https://')) else asset.path}"
    with written_whole(path) as temporary:
        try:
            download_file(origin, temporary)
        except Exception as error:  # each transport has errors of its own
            sys.exit(f"{origin} could not be fetched: {error}")
        if get_checksum(temporary) != asset.md5:
            sys.exit(f"{origin} has changed: its MD5 is not {asset.md5}.")
    print(f"Fetched {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a URL or a folder")
    parser.add_argument("downloads", type=Path, help="the folder to fill")
    parser.add_argument("kinds", nargs="+", choices=KINDS)
    options = parser.parse_args()
    for asset in read_assets(options.kinds):
        fetch(asset, options.source, options.downloads)


if __name__ == "__main__":
    main()
