"""Put a package that the project built into models/, without its build products or a transformer's base weights."""

import argparse
import shutil
from pathlib import Path

import spacy

from spacy_synsem.backends.transformer import TransformerNetwork


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="the output of a package step")
    parser.add_argument("name", help="such as zh_synsem")
    options = parser.parse_args()
    package = max(options.packages.glob(f"{options.name}-*"), key=lambda path: path.stat().st_mtime)
    shutil.rmtree(shipped := Path("models", options.name), ignore_errors=True)
    shutil.copytree(package, shipped, ignore=shutil.ignore_patterns("build", "dist", "*.egg-info", "__pycache__"))
    folder = shipped / options.name / package.name
    for name, component in spacy.load(folder).pipeline:
        if isinstance(network := getattr(component, "network", None), TransformerNetwork):
            network.saves_base = False
            component.to_disk(folder / name, exclude=["vocab"])  # type: ignore[attr-defined]


if __name__ == "__main__":
    main()
