import errno
import gzip
import json
import os
import platform
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import psutil
import pytest
import spacy
from distributed import Client, LocalCluster

from spacy_synsem.cli.main import main
from spacy_synsem.corpus.files import LONGEST_LINE
from spacy_synsem.jobs import pools, worker
from spacy_synsem.jobs.folder import open_folder
from spacy_synsem.jobs.pieces import cut
from spacy_synsem.jobs.settings import MANIFEST, Formats, Recipe

from .helpers import TEXTS, TOY
from .test_conllu import assert_valid, rebuild

TEXT = "\n".join(TEXTS) + "\n"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".synsem.lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(files)}


def joined(folder, pattern):
    return "".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob(pattern)))


def wait_for_shards(folder, count, is_running):
    deadline = time.monotonic() + 200
    while len(list(folder.glob("*.conllu"))) < count:
        assert is_running() and time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    (tmp_path / "in" / "a b.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "in" / "sub" / "c.txt.gz").write_bytes(
        gzip.compress(f"\n{TEXTS[0]}\n\n\n{TEXTS[1]}{TEXTS[2]}".encode())
    )
    (tmp_path / "in" / ".hidden").write_bytes(b"\xff")
    return tmp_path / "in"


@pytest.fixture
def job(corpus, trained_folder, tmp_path, monkeypatch, capsys):
    """Runs the command on a thread of this process, which starts far sooner than a worker."""
    with ThreadPoolExecutor(1) as thread:
        monkeypatch.setattr(pools, "local_pool", lambda _: nullcontext(pools.Pool(thread, lambda: 1)))

        def run(*options, status=0, output="out"):
            common = ["-o", tmp_path / output, "-p", trained_folder, "--shard-size", 20]
            assert main(["parse", *map(str, [corpus, *common, *options])]) == status
            return capsys.readouterr().err

        yield run


@pytest.fixture(scope="module")
def large(tmp_path_factory, trained_folder):
    """A job of many shards, and its result from an unbroken run in one worker."""
    folder, chance = tmp_path_factory.mktemp("large"), random.Random(0)
    (folder / "big.txt").write_text("\n".join(chance.choices(TEXTS, k=12_000)), encoding="utf-8")
    command = ["parse", str(folder / "big.txt"), "-p", str(trained_folder), "--shard-size", "2000"]
    assert main([*command, "-o", str(folder / "out")]) == 0
    return command, contents(folder / "out")


def test_shards_hold_the_text_in_order_and_are_valid(job, tmp_path):
    job()
    out = tmp_path / "out"
    assert len(list(out.glob("a b.txt.*.conllu"))) > 1 and rebuild(joined(out, "a b.txt.*")) == TEXT
    assert rebuild(joined(out, "sub/*")) == f"\n{TEXTS[0]}\n\n\n{TEXTS[1]}{TEXTS[2]}"
    origins = [line for line in joined(out, "**/*.conllu").splitlines() if line.startswith("# origin = ")]
    expected = [*(f"a%20b.txt:{line}" for line in range(1, 9)), *(f"sub/c.txt.gz:{line}" for line in (2, 5, 5))]
    assert [line.split()[-1] for line in origins] == expected
    assert_valid(joined(out, "**/*.conllu"), tmp_path)


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("words", "<i>.txt:2\t我 喜欢 音乐 。\n"),
        ("jsonl", '"sentences": [{"file": "<i>.txt", "line": 2, "start": 0'),
        ("tsv", "\n<i>.txt:2:1\t1\t我\t"),
        ("html", "<figcaption>&lt;i&gt;.txt:2</figcaption>"),
    ],
)
def test_every_format_traces_its_sentences(job, corpus, tmp_path, format, expected):
    (corpus / "<i>.txt").write_text(f"\n{TEXTS[0]}", encoding="utf-8")
    job("-f", format)
    assert expected in joined(tmp_path / "out", "<i>*")
    job("-f", format, output="again")
    assert contents(tmp_path / "again") == contents(tmp_path / "out")


@pytest.mark.parametrize("is_saved", [False, True], ids=["option", "saved with the pipeline"])
def test_unwrap_cuts_no_paragraph_between_shards(job, corpus, trained_folder, tmp_path, is_saved):
    (corpus / "wrapped").write_text("我喜欢音\n乐。她在\n图书馆看\n书。\n\n火车已\n经到了。\n", encoding="utf-8")
    spacy.load(trained_folder, config={"nlp.tokenizer.unwrap": True}).to_disk(tmp_path / "saved")
    job("-f", "words", "--shard-size", 1, *(["-p", tmp_path / "saved"] if is_saved else ["--unwrap"]))
    assert [path.read_text(encoding="utf-8") for path in sorted(tmp_path.glob("out/wrapped*"))] == [
        "wrapped:1\t我 喜欢 音乐 。\nwrapped:2\t她 在 图书馆 看 书 。\n",
        "wrapped:6\t火车 已经 到 了 。\n",
    ]
    assert "changed since" in job("-f", "words", "--shard-size", 1, status=1)


def test_a_manifest_that_lacks_the_newer_options_is_resumed(job, tmp_path):
    job()
    manifest = tmp_path / "out" / MANIFEST
    text = manifest.read_text()
    assert ', "unwrap": false' in text
    manifest.write_text(text.replace(', "unwrap": false', ""))
    assert ": 0 written" in job()


def test_bad_files_and_records_are_reported_and_the_rest_is_finished(job, corpus, tmp_path):
    good = json.dumps({"text": TEXTS[0]}).encode()
    for path in (corpus / "a b.txt", corpus / "sub" / "c.txt.gz"):
        path.unlink()
    (corpus / "a").write_bytes(b"\n".join([good, b"{", b"\xff", b"a" * (LONGEST_LINE + 50_000), good]))
    (corpus / "b.gz").write_bytes(gzip.compress(good + b"\n" + good)[:-9])
    (corpus / "c").symlink_to("nowhere")
    os.mkfifo(corpus / "d")
    for _ in range(2):  # the second run has nothing to do, and says the same
        errors = job("--input", "jsonl", "-f", "words", status=3)
        for message in (
            "a, line 2: the line is not valid JSON",
            "a, line 3: byte 0xFF",
            "a, line 4: the line is longer",
            "b.gz, line 2: the file is cut short",
            "c, line 1: No such file",
            "d, line 1: this is not a regular file",
        ):
            assert f"synsem: {message}" in errors
    assert [line.split()[0] for line in joined(tmp_path / "out", "*.txt").splitlines()] == ["a:1", "a:5", "b.gz:1"]


def test_odd_files_and_names_do_not_stop_a_job(job, corpus, tmp_path):
    (corpus / "loop").symlink_to("loop")
    names = ["长" * 80 + ".txt", "长" * 80 + ".md", os.fsdecode("旧".encode("gbk"))]
    for name in names:
        (corpus / name).write_text(TEXTS[0], encoding="utf-8")
    assert "loop, line 1: Too many levels of symbolic links" in job(status=3)
    assert rebuild(joined(tmp_path / "out", "长*")) == TEXTS[0] * 2
    assert f"# origin = {names[0]}:1" in joined(tmp_path / "out", "长*")
    assert "# origin = %BE%C9:1" in joined(tmp_path / "out", "*.conllu")
    assert ": 0 written" in job(status=3)


def test_a_bad_line_of_conllu_takes_its_whole_sentence_out(tmp_path):
    (tmp_path / "a").write_bytes(TOY.read_bytes().replace(b"PUNCT", b"\xff", 1))
    pieces = list(cut("a", tmp_path / "a", Formats(input="conllu", shard_size=1)))
    assert [(len(piece.records), len(piece.problems)) for piece in pieces] == [(0, 1), *[(1, 0)] * 7]


def test_a_change_is_refused_until_it_is_asked_for(job, corpus, tmp_path):
    (tmp_path / "words").write_text("喜欢音乐", encoding="utf-8")
    job()
    before = contents(tmp_path / "out")
    for options in (["-f", "words"], ["--shard-size", 21], ["--long-words"], ["--dict", tmp_path / "words"]):
        assert "changed since" in job(*options, status=1)
    assert "The pipeline" in job("-p", "zh_synsem", status=1)
    (corpus / "a b.txt").write_text(TEXT.replace(TEXTS[-1], "好"), encoding="utf-8")
    assert "a b.txt changed" in job(status=1) and contents(tmp_path / "out") == before
    (corpus / "sub" / "c.txt.gz").rename(corpus / "new.gz")
    assert ", 0 kept" not in job("--replace")
    job(output="fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")


@pytest.mark.parametrize("name", [MANIFEST, "a b.txt.000001.conllu"])
def test_files_of_others_are_never_overwritten(job, tmp_path, name):
    (tmp_path / "out").mkdir()
    for _ in range(2):  # before the job has written that file, and after
        (tmp_path / "out" / name).write_text("mine\n")
        assert name in job("--replace", "-f", "conllu", status=1)
        assert (tmp_path / "out" / name).read_text() == "mine\n"
        (tmp_path / "out" / name).unlink()
        if not (tmp_path / "out" / "sub").exists():
            job()


def test_the_output_may_lie_in_the_input_but_not_around_it(job, tmp_path):
    job(output="in/out")
    assert ": 0 written" in job(output="in/out")
    assert "lies in the output folder" in job(output=".", status=1)


def test_two_jobs_cannot_share_a_folder(job, tmp_path):
    with open_folder(tmp_path / "out"):
        assert "Another job" in job(status=1)


def test_a_full_disk_at_any_write_is_resumed_exactly(job, corpus, tmp_path, monkeypatch):
    (corpus / "bad.txt").write_bytes(b"\xff\nok")
    writes, fsync = [], os.fsync
    monkeypatch.setattr(os, "fsync", writes.append)
    job(output="unbroken", status=3)
    for failing in range(len(writes)):
        countdown = iter(range(failing, -1, -1))

        def fill(descriptor, countdown=countdown):
            if not next(countdown):
                os.ftruncate(descriptor, max(0, os.fstat(descriptor).st_size - 5))
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fill)
        assert "No space left" in job(output=str(failing), status=1)
        shards = {name: content for name, content in contents(tmp_path / str(failing)).items() if name != MANIFEST}
        assert shards.items() <= contents(tmp_path / "unbroken").items()
        monkeypatch.setattr(os, "fsync", fsync)
        job(output=str(failing), status=3)
        assert contents(tmp_path / str(failing)) == contents(tmp_path / "unbroken")


def test_a_worker_loads_once_forgets_words_and_checks_its_pipeline(corpus, trained_folder, monkeypatch):
    recipe, loaded, load = Recipe(str(trained_folder)), [], Recipe.load
    monkeypatch.setattr(Recipe, "load", lambda self: loaded.append(load(self)) or loaded[-1])
    fingerprint, (piece,) = worker.identify(recipe, "job"), cut("a", corpus / "a b.txt", Formats())
    first = worker.analyse(recipe, "job", fingerprint, Formats(), piece)
    assert first == worker.analyse(recipe, "job", fingerprint, Formats(), piece) and len(loaded) == 1
    worker.analyse(recipe, "job", fingerprint, Formats(), replace(piece, records=[[(1, "unheard")]]))
    assert "unheard" not in loaded[0].vocab.strings
    with pytest.raises(ValueError, match="another pipeline"):
        worker.analyse(replace(recipe, long_words=True), "job", fingerprint, Formats(), piece)


def test_after_kill_9_no_worker_stays_and_the_job_resumes_exactly(large, tmp_path, capsys):
    command, expected = large
    command = [*command, "-o", str(tmp_path), "--jobs", "2"]
    with subprocess.Popen([sys.executable, "-m", "spacy_synsem", *command]) as process:
        wait_for_shards(tmp_path, 3, lambda: process.poll() is None)
        workers = psutil.Process(process.pid).children()
        process.kill()
    assert len(contents(tmp_path)) < len(expected)
    assert all(left.status() == psutil.STATUS_ZOMBIE for left in psutil.wait_procs(workers, timeout=5)[1])
    assert main(command) == 0 and ", 0 kept" not in capsys.readouterr().err
    assert contents(tmp_path) == expected


def test_dask_gives_the_same_bytes_though_a_worker_is_killed(large, tmp_path):
    command, expected = large
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 2, "threads_per_worker": 1}
    with LocalCluster(**settings) as cluster, Client(cluster) as client, ThreadPoolExecutor(1) as thread:
        victim = next(iter(client.run(os.getpid).values()))
        running = thread.submit(main, [*command, "-o", str(tmp_path), "--scheduler", cluster.scheduler_address])
        wait_for_shards(tmp_path, 3, lambda: not running.done())
        os.kill(victim, signal.SIGKILL)
        assert len(list(tmp_path.glob("*.conllu"))) < len(expected) - 1
        assert running.result(timeout=300) == 0
    assert contents(tmp_path) == expected


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the setting is glibc's")
def test_a_worker_reuses_freed_memory_under_dasks_allocator_setting():
    program = """
import resource
from spacy_synsem.jobs.worker import _keep_freed_memory
def page_faults():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(100):
        bytearray(1 << 20)
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
many = page_faults()
_keep_freed_memory()
assert 10 * page_faults() < many
"""
    subprocess.run([sys.executable, "-c", program], env=os.environ | {"MALLOC_TRIM_THRESHOLD_": "65536"}, check=True)
