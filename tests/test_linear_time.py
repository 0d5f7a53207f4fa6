"""No text, however repetitive, may take the rules more than linear time."""

import random
import time

import pytest

from spacy_synsem.text.constraints import atomize
from spacy_synsem.text.dictionary import Dictionary, Entry

PARTS = [
    *"1aA.．,:：-_/\\@+#*~`$![]()<>\"'“”（《。？… \n好壹万零点\u200b\u200d\u0301😍",
    *("🇨🇳", "</p>", "http://", "www.", "../", "```"),
]
KNOWN = [("", "1", "a"), ("", "🇨🇳", ""), ("", "A.", "AA"), ("好。", " ", "好"), ("http://a", ".", ""), ("", "好\n", "")]


def random_patterns(count, seed=0):
    """What comes first, what is repeated, and what comes last."""
    chance = random.Random(seed)
    sizes = [(0, 2), (1, 3), (0, 2)]
    return [tuple("".join(chance.choices(PARTS, k=chance.randint(*size))) for size in sizes) for _ in range(count)]


def apply_rules(text):
    dictionary = Dictionary()
    dictionary.add([Entry("好", force=True), Entry("a.")])
    atomize([text], dictionary=dictionary, unwrap=True)


def grows_linearly(pattern, size, work=apply_rules):
    """Ten times the text takes 10 times as long, or 100 if quadratic. Noise only adds, so one quick try settles it."""

    def cpu_time(length):
        text = "好" + pattern[0] + pattern[1] * (length // len(pattern[1])) + pattern[2]
        start = time.thread_time()
        work(text)
        return time.thread_time() - start

    # spaCy caches what it knows of a word, so each try has its own length. The constant covers a coarse clock.
    return any(cpu_time(10 * length) < 30 * cpu_time(length) + 0.002 for length in range(size, size + 50, 10))


@pytest.mark.parametrize("pattern", KNOWN, ids=ascii)
def test_patterns_that_invite_backtracking(pattern):
    assert grows_linearly(pattern, 4000)


@pytest.mark.parametrize(
    "pattern", [("", "1", "a"), ("", "1.", "a"), ("", "a.", "a"), ("http://", "a", "@")], ids=ascii
)
def test_the_attributes_of_one_endless_word(shipped, pattern):
    assert grows_linearly(pattern, 3000, shipped)


def test_random_patterns():
    assert [pattern for pattern in random_patterns(60) if not grows_linearly(pattern, 1000)] == []
