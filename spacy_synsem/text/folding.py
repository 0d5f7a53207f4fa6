"""The networks' view of text: one script, one width, one case, one character for one."""

from collections.abc import Mapping
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray


def code_points(text: str) -> NDArray[np.int32]:
    """A read-only array."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def read_table(name: str) -> list[tuple[str, str]]:
    """The rows of one of the tables that ship with the library."""
    text = files(__package__).joinpath("data", name).read_text(encoding="utf-8")
    return [line.partition("\t")[::2] for line in text.splitlines()]


class Folding:
    """A map from characters to characters. An encoder saves its own, so that no upgrade changes its results."""

    def __init__(self, table: Mapping[int, int]) -> None:
        self._table = dict(sorted(table.items()))
        arrays = self.to_arrays()
        # The last shift is 0, and serves every higher code point.
        self._shifts = np.zeros(max(table, default=0) + 2, np.int32)
        self._shifts[arrays["sources"]] = arrays["targets"] - arrays["sources"]

    def __call__(self, text: str) -> str:
        if len(text) < 50:  # too short to be worth NumPy's overhead
            return text.translate(self._table)
        return self.codes(text).tobytes().decode("utf-32-le", "surrogatepass")

    def codes(self, text: str) -> NDArray[np.int32]:
        """The code points of the folded text."""
        codes = code_points(text)
        return codes + self._shifts.take(codes, mode="clip")

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"sources": np.fromiter(self._table, np.int32), "targets": np.fromiter(self._table.values(), np.int32)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Folding":
        return cls(dict(zip(arrays["sources"].tolist(), arrays["targets"].tolist(), strict=True)))


DEFAULT = Folding({ord(source): ord(target) for source, target in read_table("folding.tsv")})


def fold(text: str) -> str:
    """Fold script, width and case. The result is as long as `text`, so offsets carry over."""
    return DEFAULT(text)


def fold_codes(text: str) -> NDArray[np.int32]:
    return DEFAULT.codes(text)
