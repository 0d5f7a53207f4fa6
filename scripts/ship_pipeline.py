"""Put a package that the project built into models/zh_synsem, without its build products."""

import argparse
import shutil
from pathlib import Path

SHIPPED = Path("models/zh_synsem")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="the output of a package step")
    package = max(parser.parse_args().packages.glob("zh_synsem-*"), key=lambda path: path.stat().st_mtime)
    shutil.rmtree(SHIPPED, ignore_errors=True)
    shutil.copytree(package, SHIPPED, ignore=shutil.ignore_patterns("build", "dist", "*.egg-info", "__pycache__"))


if __name__ == "__main__":
    main()
