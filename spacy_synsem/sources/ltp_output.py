"""LTP's output for one sentence as facts, whether fresh or stored."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..knowledge.facts import Facts


def facts_of_ltp(
    text: str, words: Sequence[str], dep: Mapping[str, Any] | None, srl: Sequence[Mapping[str, Any]]
) -> Facts:
    """`dep` counts words from 1, with 0 for the root. `srl` counts from 0, and includes a span's last word."""
    spans: list[tuple[int, int]] = []
    end = 0
    for word in words:
        # LTP drops leading white space, and keeps the rest on the word before.
        start = text.index(word.strip(), end)
        end = start + len(word.strip())
        spans.append((start, end))
    facts = Facts()
    if dep:
        for (start, end), head in zip(spans, dep["head"], strict=True):
            facts.arcs.append((start, end, spans[head - 1][0] if head else start))
    for frame in srl:
        start, end = spans[frame["index"]]
        facts.roles.append((start, end, "ROOT"))
        for role, _, first, last in frame["arguments"]:
            facts.roles.append((spans[first][0], spans[last][1], role.removeprefix("ARGM-").replace("ARG", "A")))
    return facts
