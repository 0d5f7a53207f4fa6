"""Fetch the project's assets, and fail on a wrong checksum, which `spacy project assets` does not."""

import argparse
import sys
from pathlib import Path

from weasel.cli.assets import fetch_asset
from weasel.util import get_checksum, load_project_config


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a URL or a folder")
    parser.add_argument("downloads", help="the folder to fill")
    parser.add_argument("part", help="the subfolder to fetch")
    options = parser.parse_args()
    project = Path.cwd()
    overrides = {"vars.source": options.source, "vars.downloads": options.downloads}
    for asset in load_project_config(project, overrides=overrides)["assets"]:
        path = Path(asset["dest"])
        if path.parent.name == options.part:
            fetch_asset(project, asset["url"], path, asset["checksum"])
            if not path.is_file() or get_checksum(path) != asset["checksum"]:
                sys.exit(f"{path} is missing, or its MD5 is not {asset['checksum']}. It comes from {asset['url']}.")


if __name__ == "__main__":
    main()
