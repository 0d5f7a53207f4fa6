"""A network as bytes.

Format 2 is a MessagePack map of the format, the content and its CRC-32. The content is another map, with the fields of
`Saved`; the weights in it are in the safetensors format. Format 1 had the sizes and the weights, and no checksum.
"""

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import safetensors.numpy
import srsly

FORMAT_VERSION = 2
_ZEROED = bytes(64)  # no trained weights end so


@dataclass
class Saved:
    sizes: dict[str, Any]  # what the network was built with, beside its settings
    weights: dict[str, np.ndarray]
    # By method, an ONNX graph and the weights that it names. It holds none itself, so it cannot fall behind them.
    graphs: dict[str, tuple[bytes, list[str]]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)  # such as a transformer's tokenizer, or text to rehearse


class DamagedError(ValueError):
    """The bytes are not those that were saved."""


def dump(saved: Saved | None) -> bytes:
    content = None
    if saved:
        weights = safetensors.numpy.save({name: np.ascontiguousarray(own) for name, own in saved.weights.items()})
        content = vars(saved) | {"weights": weights}
    packed = srsly.msgpack_dumps(content)
    return srsly.msgpack_dumps({"format": FORMAT_VERSION, "checksum": zlib.crc32(packed), "content": packed})


def load(data: bytes, read_format_1: Any = None) -> Saved | None:
    """None for a network that was saved before it had weights. `read_format_1` is for weights of another kind."""
    outer = unpack(data)
    if outer["format"] > FORMAT_VERSION:
        raise ValueError(f"These weights have format {outer['format']}. Upgrade spacy-synsem to read them.")
    if outer["format"] == 1:
        if outer["weights"] is None:
            return None
        if outer["weights"].endswith(_ZEROED):
            raise DamagedError
        return Saved(outer["sizes"], *(read_format_1 or _weights)(outer["weights"]))
    if zlib.crc32(outer["content"]) != outer["checksum"]:
        raise DamagedError
    content = unpack(outer.pop("content"))
    return content and Saved(**content | {"weights": _weights(content["weights"])[0]})


def unpack(data: bytes) -> Any:
    try:
        return srsly.msgpack_loads(data)
    except ValueError:
        raise DamagedError from None


def _weights(data: bytes) -> tuple[dict[str, np.ndarray]]:
    try:
        return (safetensors.numpy.load(data),)
    except safetensors.SafetensorError:
        raise DamagedError from None
