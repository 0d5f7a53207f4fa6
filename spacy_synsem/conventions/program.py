"""Rules as the arrays that the interpreter runs."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..labels import label_id
from ..tokens.table import DEP, MORPH, POS, TAG
from .hashing import hash_table, word_keys
from .interpreter import ACTIONS, FEATURES, LINKS, SCRIPTS
from .lexicon import CLASSES
from .rule_files import Rule, Test, read_rules

_COLUMNS = {"pos": POS, "tag": TAG, "dep": DEP, "feats": MORPH}
_LABEL_FEATURES = ("pos", "tag", "dep", "entity")
# The values of these features are numbered by their place here, and all others as symbols.
_ENUMERATIONS = {
    "listed": CLASSES,
    "starts_listed": CLASSES,
    "length": ("0", "1", "2", "3", "4", "more"),
    "script": SCRIPTS,
    "iob": ("unknown", "inside", "outside", "begin"),
    "joined": ("no", "yes"),
}


class Program(NamedTuple):
    rules: np.ndarray  # (rules + 1, 2): the first pattern and the first action of each
    patterns: np.ndarray  # (patterns + 1, 5): link, source's slot, own slot, whether negated, first test
    tests: np.ndarray  # (tests,): the feature that each reads
    accepted: np.ndarray  # (tests, values): whether a value passes
    actions: np.ndarray  # (actions, 4): action, slot, and another slot or a column and a label id
    symbols: np.ndarray  # a hash table that numbers the words and labels named in tests


@cache
def load_program(*names: str) -> Program:
    """The rules of these files, in order."""
    return compile_rules([rule for name in names for rule in read_rules(name)])


def compile_rules(rules: Sequence[Rule]) -> Program:
    firsts, patterns, tests, features, actions = [], [], [], [], []  # type: ignore[var-annotated]
    for rule in rules:
        firsts.append((len(patterns), len(actions)))
        # A word's slot is the number of the pattern that first names it.
        slots: dict[str | None, int] = {}
        try:
            for number, pattern in enumerate(rule.patterns):
                source = slots[pattern.source] if number else 0
                slot = slots.setdefault(pattern.name, number) if pattern.name else number
                patterns.append((LINKS.index(pattern.link), source, slot, pattern.is_negated, len(tests)))
                tests += pattern.tests
                features += [FEATURES.index(test.feature) for test in pattern.tests]
            if not rule.patterns[0].tests:
                raise ValueError("its first line tests nothing")
            actions += [row for action in rule.actions for row in _action_rows(action, slots)]
        except (KeyError, ValueError) as error:
            raise ValueError(f"A mistake in the rule '{rule.description}': {error}") from None
    firsts.append((len(patterns), len(actions)))
    patterns.append((0, 0, 0, False, len(tests)))
    accepted, symbols = _accepted_values(tests)
    rule_rows, pattern_rows, action_rows = (np.array(rows, np.int64) for rows in (firsts, patterns, actions))
    return Program(rule_rows, pattern_rows, np.array(features, np.int64), accepted, action_rows, symbols)


def _action_rows(action: list[str], slots: dict[str | None, int]) -> list[tuple[int, int, int, int]]:
    keyword, name, *rest = action
    if keyword != "set":
        return [(ACTIONS.index(keyword), slots[name], slots[rest[0]], 0)]
    settings = (setting.split("=", 1) for setting in rest)
    return [(ACTIONS.index(keyword), slots[name], _COLUMNS[key], label_id(label)) for key, label in settings]


def _accepted_values(tests: Sequence[Test]) -> tuple[np.ndarray, np.ndarray]:
    """Which values pass each test, and the table of symbols. Symbol 0 is any word or label that no test names."""
    numbers: dict[str | int, int] = {}
    rows = []
    for test in tests:
        if test.feature in _ENUMERATIONS:
            rows.append([_ENUMERATIONS[test.feature].index(value) for value in test.values])
        else:
            is_label = test.feature in _LABEL_FEATURES
            symbols = [label_id("" if value == "none" else value) if is_label else value for value in test.values]
            rows.append([numbers.setdefault(symbol, len(numbers) + 1) for symbol in symbols])
    accepted = np.zeros((len(tests), max(len(numbers) + 1, len(CLASSES))), np.bool_)
    for row, values, test in zip(accepted, rows, tests, strict=True):
        row[values] = True
        row ^= test.is_negated
    words = [symbol for symbol in numbers if isinstance(symbol, str)]
    labels = [symbol for symbol in numbers if isinstance(symbol, int)]
    keys = np.concatenate([word_keys(words), np.array(labels, np.int64)])
    return accepted, hash_table(keys, np.array([*map(numbers.get, words), *map(numbers.get, labels)]))
