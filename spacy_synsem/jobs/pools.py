"""Where pieces are analysed: in local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple


class Pool(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # how many tasks it can run now


@contextmanager
def local_pool(jobs: int) -> Iterator[Pool]:
    others = multiprocessing.active_children()
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker) as executor:
        try:
            yield Pool(executor, lambda: jobs)
        except BrokenExecutor:
            raise OSError("A worker died, perhaps for lack of memory. The same command resumes the job.") from None
        finally:  # without waiting for their shards, or for PyTorch to unload
            for worker in set(multiprocessing.active_children()).difference(others):
                worker.kill()


def _start_worker() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # before PyTorch reads it
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


@contextmanager
def dask_pool(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ImportError("--scheduler needs the cluster extra: pip install 'spacy-synsem[cluster]'.") from None
    with Client(address, set_as_default=False) as client:
        try:
            yield Pool(client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values())))
        except KilledWorker:
            raise OSError("One shard has killed several workers. Give them more memory, and run again.") from None
        except CancelledError:
            raise OSError(f"The scheduler at {address} dropped the job. The same command resumes it.") from None
