"""Fetching, checking and rebuilding a Hugging Face encoder. All of that library's quirks are here."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import safetensors.torch
import torch
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from transformers import MODEL_MAPPING, AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from .saved import unpack

_CONFIG = "config.json"


def fetch(name: str) -> Any:
    """The encoder in this folder or of this name on the hub, which is asked only if there is no copy in its cache."""
    with _quiet():
        try:
            transformer = AutoModel.from_pretrained(name, local_files_only=True, dtype=torch.float32)
        except (OSError, ValueError, AttributeError):
            transformer = _download(name)
    transformer.pooler = None
    return transformer


def _download(name: str) -> Any:
    try:
        get_hf_file_metadata(hf_hub_url(name, _CONFIG))  # fails at once, where a download would try again and again
        return AutoModel.from_pretrained(name, dtype=torch.float32)
    except Exception as error:  # those of the network, the hub and its client have no common base
        raise OSError(
            f"The transformer {name!r} is not a folder or in Hugging Face's cache, and cannot be downloaded "
            f"({type(error).__name__}). Connect once, or set components.synsem_encoder.model.name to a copy of it."
        ) from None


def files_of(name: str, transformer: Any) -> dict[str, bytes]:
    """Its configuration and tokenizer."""
    with TemporaryDirectory() as folder, _quiet():
        AutoTokenizer.from_pretrained(name).save_pretrained(folder)
        transformer.config.save_pretrained(folder)
        return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def rebuild(files: Mapping[str, bytes], weights: Mapping[str, np.ndarray]) -> Any:
    with _as_folder(files) as folder, _quiet():
        config = AutoConfig.from_pretrained(folder)
        state = {name: torch.tensor(weight, dtype=torch.float32) for name, weight in weights.items()}
        kind: Any = MODEL_MAPPING[type(config)]
        transformer = kind.from_pretrained(None, config=config, state_dict=state, dtype=torch.float32)
    transformer.pooler = None
    return transformer


def load_tokenizer(files: Mapping[str, bytes]) -> Any:
    with _as_folder(files) as folder, _quiet():
        return AutoTokenizer.from_pretrained(folder)


def fingerprint(transformer: Any) -> str:
    digest = hashlib.sha256()
    for _, weight in sorted(transformer.named_parameters()):
        digest.update(weight.detach().contiguous().numpy())
    return digest.hexdigest()


def read_format_1(data: bytes) -> tuple[dict[str, np.ndarray], dict[str, Any], dict[str, bytes]]:
    """The weights, graphs and files of what spacy-transformers saved: a thinc model with one shim."""
    saved = unpack(next(shim for shims in unpack(data)["shims"] for shim in shims))
    config = {name: value for name, value in saved["config"].items() if name != "_name_or_path"}
    files = {name: own for name, own in saved["tokenizer"].items() if name != "kwargs"}
    state = safetensors.torch.load(saved["state"]).items()
    weights = {f"transformer.{name}": own.float().numpy() for name, own in state if not name.startswith("pooler.")}
    return weights, {}, files | {_CONFIG: json.dumps(config).encode()}


@contextmanager
def _as_folder(files: Mapping[str, bytes]) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, Path(name).name).write_bytes(content)
        yield folder


@contextmanager
def _quiet() -> Iterator[None]:
    """Loading prints a progress bar, and a table of the pretraining weights that an encoder does not use."""
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()
