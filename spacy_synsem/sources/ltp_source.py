"""LTP 4 as a knowledge source, with all of its quirks."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from ..knowledge.facts import Facts
from ..search.sentences import group_by_length
from .ltp_output import facts_of_ltp

try:
    from huggingface_hub import snapshot_download
    from ltp import LTP
except ImportError as error:
    raise ImportError("LTP is missing: install spacy-synsem's [ltp] extra.") from error

_LONGEST = 500  # LTP silently drops what comes after 510 pieces
_CELLS_AT_ONCE = 1000  # role labelling is quadratic in a sentence's words


class LtpSource:
    kinds = ("arcs", "roles")

    def __init__(self, name: str) -> None:
        # LTP's own download passes an argument that the hub's client no longer takes.
        folder = name if Path(name).is_dir() else snapshot_download(name)
        with redirect_stdout(io.StringIO()):  # it prints while it loads
            self._ltp = LTP(str(folder))
        if not {"cws", "dep", "srl"} <= set(self._ltp.supported_tasks):
            raise ValueError(f"The LTP model {name!r} cannot segment, parse and label roles.")
        tokenizer = self._ltp.tokenizer
        tokenizer.batch_encode_plus = tokenizer.__call__  # its name before transformers 5

    def __call__(self, texts: Sequence[str]) -> list[Facts]:
        pieces = [
            (number, start, piece)
            for number, text in enumerate(texts)
            for start in range(0, len(text), _LONGEST)
            if self._ltp.tokenizer.tokenize(piece := text[start : start + _LONGEST])  # it crashes on nothing
        ]
        gathered = [Facts() for _ in texts]
        for group in group_by_length([len(piece) for *_, piece in pieces], _CELLS_AT_ONCE):
            # LTP finds its own words: given ours, it would add a phantom word to the shorter sentences.
            output = self._ltp.pipeline([pieces[index][2] for index in group], tasks=["cws", "dep", "srl"])
            for index, words, dep, srl in zip(group, output.cws, output.dep, output.srl, strict=True):
                number, start, piece = pieces[index]
                gathered[number].extend(facts_of_ltp(piece, words, dep, srl), start)
        return gathered
