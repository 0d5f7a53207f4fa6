"""Reading the files in rules/. docs/conventions.md describes their notation."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "rules"
_PATTERN = re.compile(r"(?P<no>no )?(?:(?P<name>\w+) = )?(?P<link>\w+)(?:\((?P<source>\w+)\))?(?P<tests>(?: .+)?)")
_TEST = re.compile(r"(\w+)(!?)=(.+)")


class Test(NamedTuple):
    feature: str
    values: tuple[str, ...]
    is_negated: bool


class Pattern(NamedTuple):
    """One line of a rule's condition: a word that is linked to an earlier one, and passes some tests."""

    name: str | None
    link: str
    source: str | None
    tests: list[Test]
    is_negated: bool


@dataclass
class Rule:
    description: str
    patterns: list[Pattern] = field(default_factory=list)
    actions: list[list[str]] = field(default_factory=list)
    example: list[str] = field(default_factory=list)  # an analysis, and what all the rules make of it


@cache
def word_sets() -> dict[str, tuple[str, ...]]:
    """The named sets of words and labels. A set goes on over indented lines, and may hold earlier sets."""
    sets: dict[str, tuple[str, ...]] = {}
    for entry in re.split(r"\n(?=\S)", "\n".join(_lines("sets"))):
        name, _, *values = entry.split()
        sets[name] = _expanded(values, sets)
    return sets


def read_rules(name: str) -> list[Rule]:
    return parse_rules(_lines(name))


def parse_rules(lines: list[str]) -> list[Rule]:
    rules: list[Rule] = []
    for line in lines:
        keyword, *rest = line.split()
        if not line.startswith(" "):
            rules.append(Rule(line))
        elif keyword in ("join", "attach", "set"):
            rules[-1].actions.append([keyword, *rest])
        elif keyword in ("from", "to"):
            rules[-1].example.append(" ".join(rest))
        elif found := _PATTERN.fullmatch(line.strip()):
            tests = [_parse_test(test) for test in found["tests"].split()]
            rules[-1].patterns.append(Pattern(found["name"], found["link"], found["source"], tests, bool(found["no"])))
        else:
            raise ValueError(f"Not a pattern, an action or an example: {line.strip()}")
    return rules


def _parse_test(text: str) -> Test:
    if not (found := _TEST.fullmatch(text)):
        raise ValueError(f"Not a test: {text}")
    return Test(found[1], _expanded(found[3].split("|"), word_sets()), bool(found[2]))


def _expanded(values: list[str], sets: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(item for value in values for item in (sets[value[1:]] if value.startswith("$") else [value]))


def _lines(name: str) -> list[str]:
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
