"""Choosing a source for each kind of fact, by name."""

from collections.abc import Sequence
from importlib import import_module

from ..knowledge.facts import Facts, Source

DRAFT, NONE = "draft", "none"
# Imported on first use, since LTP is an optional extra.
_CLASSES = {"pipeline": "PipelineSource", "ltp": "LtpSource", "file": "FileSource"}


class Sources:
    """Names are 'draft', 'none', 'pipeline:NAME', 'ltp:FOLDER' or 'file:PATH'. Each opens once, when first asked."""

    def __init__(self, **names: str) -> None:
        for kind, name in names.items():
            scheme, _, location = name.partition(":")
            if name not in (DRAFT, NONE) and not (scheme in _CLASSES and location):
                raise ValueError(
                    f"The source of {kind} is {name!r}. "
                    f"Use '{DRAFT}', '{NONE}', 'pipeline:NAME', 'ltp:FOLDER' or 'file:PATH'."
                )
        self.names = names
        self._opened: dict[str, Source] = {}

    def kinds_by_source(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for kind, name in self.names.items():
            if name != NONE:
                grouped.setdefault(name, []).append(kind)
        return grouped

    def ask(self, name: str, kinds: Sequence[str], texts: Sequence[str]) -> list[Facts]:
        if name not in self._opened:
            scheme, _, location = name.partition(":")
            try:
                self._opened[name] = getattr(import_module(f".{scheme}_source", __package__), _CLASSES[scheme])(
                    location
                )
            except (ImportError, OSError) as error:
                raise ValueError(f"The knowledge source {name!r} cannot be opened: {error}") from error
        source = self._opened[name]
        if lacking := [kind for kind in kinds if kind not in source.kinds]:
            raise ValueError(f"The knowledge source {name!r} gives no {lacking[0]}, only {' and '.join(source.kinds)}.")
        return source(texts)
