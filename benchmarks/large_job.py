"""One corpus through `synsem parse --jobs` and through a local Dask cluster: throughput, memory, and equal output."""

import argparse
import filecmp
import gzip
import random
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

from scripts.raw_text import read_passages

SHARES = {"huge.txt": 0.6, "zipped.txt.gz": 0.3, "small/rest.txt": 0.1}


def write_corpus(raw: Path, folder: Path, characters: int) -> None:
    """Each line is a paragraph of ten of the raw text's passages, drawn at random."""
    passages = [" ".join(passage.split()) for own in read_passages(raw).values() for passage in own]
    chance = random.Random(0)
    for name, share in SHARES.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
            left = characters * share
            while left > 0:
                left -= file.write("".join(chance.choices(passages, k=10)) + "\n")


def measure(title: str, arguments: Sequence[object], characters: int, workers: Sequence[int] = ()) -> None:
    """Memory is the resident size, sampled twice a second."""
    started, samples = time.perf_counter(), []
    with subprocess.Popen([sys.executable, "-m", "spacy_synsem", "parse", *map(str, arguments)]) as process:
        command = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                others = [*command.children(), *map(psutil.Process, workers)]
                samples.append((command.memory_info().rss, max([0, *(own.memory_info().rss for own in others)])))
            time.sleep(0.5)
    seconds = time.perf_counter() - started
    if process.returncode:
        sys.exit(process.returncode)
    print(f"{title}: {seconds:.0f} s, {characters / seconds:,.0f} characters a second")
    for part, own in (("first quarter", samples[: len(samples) // 4]), ("whole run", samples)):
        command_peak, worker_peak = (max(column) / 2**20 for column in zip(*own, strict=True))
        print(f"  peak in the {part}: the command {command_peak:.0f} MB, a worker {worker_peak:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path, help="the project's folder of raw text")
    parser.add_argument("output", type=Path, help="a new folder")
    parser.add_argument("--characters", type=int, default=20_000_000)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    options.output.mkdir()
    corpus, local, dask = (options.output / name for name in ("corpus", "local", "dask"))
    write_corpus(options.raw, corpus, options.characters)
    measure("--jobs", [corpus, "-o", local, "--jobs", options.workers], options.characters)
    with (
        LocalCluster(
            host="127.0.0.1", dashboard_address="127.0.0.1:0", n_workers=options.workers, threads_per_worker=1
        ) as cluster,
        Client(cluster) as client,
    ):
        workers = list(client.run(lambda: psutil.Process().pid).values())
        measure("Dask", [corpus, "-o", dask, "--scheduler", cluster.scheduler_address], options.characters, workers)
    names = {path.relative_to(folder) for folder in (local, dask) for path in folder.rglob("*") if path.is_file()}
    same = filecmp.cmpfiles(local, dask, names, shallow=False)[0]
    print(f"{len(same)} of {len(names)} files are identical, {sum((local / n).stat().st_size for n in same):,} bytes")


if __name__ == "__main__":
    main()
