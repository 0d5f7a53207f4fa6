"""The registered architectures. docs/configuration.md describes their settings."""

from functools import partial

from thinc.api import Model
from torch import Tensor, nn

from ..nn.encoders import BigramEncoder, NgramEncoder
from ..nn.parser import ParserNetwork
from ..nn.tagger import TaggerNetwork
from . import padded
from .wrapping import NetworkShim, wrap


def _call(network: nn.Module, sentences: list[str]) -> Tensor:
    return network(sentences)


def bigram_encoder(
    character_width: int = 64,
    bigram_width: int = 48,
    bigram_rows: int = 180_000,
    units: int = 128,
    depth: int = 2,
    dropout: float = 0.25,
    bigram_dropout: float = 0.3,
    lower_units: int = 0,
    word_list: bool = False,
) -> Model:
    build = partial(
        BigramEncoder,
        character_width=character_width,
        bigram_width=bigram_width,
        bigram_rows=bigram_rows,
        units=units,
        depth=depth,
        dropout=dropout,
        bigram_dropout=bigram_dropout,
        lower_units=lower_units,
        word_list=word_list,
    )
    return wrap("bigram_encoder", NetworkShim(build), train=_call, predict=padded.encode)


def ngram_encoder(
    embedding_width: int = 200,
    units: int = 200,
    rows: int = 200_000,
    window: int = 2,
    position_embeddings: bool = True,
    dropout: float = 0.33,
) -> Model:
    build = partial(
        NgramEncoder,
        embedding_width=embedding_width,
        units=units,
        rows=rows,
        window=window,
        position_embeddings=position_embeddings,
        dropout=dropout,
    )
    return wrap("ngram_encoder", NetworkShim(build), train=_call, predict=padded.encode)


def transformer_encoder(
    name: str = "google-bert/bert-base-chinese",
    window: int = 256,
    frozen_layers: int = 0,
    learn_rate_scale: float = 0.1,
    bf16: bool = True,
) -> Model:
    from .transformer_shim import TransformerShim  # needs the trf extra

    shim = TransformerShim(name, learn_rate_scale, window=window, frozen_layers=frozen_layers, bf16=bf16)
    return wrap("transformer_encoder", shim, train=_call, predict=padded.encode)


def gcn_tagger(
    gcn_widths: list[int] = [32, 64],  # noqa: B006 (spaCy writes the default into configs)
    gate: bool = True,
    combine: str = "concatenate",
    dropout: float = 0.25,
    gcn_dropout: float = 0.25,
    graph_dropout: float = 0.25,
) -> Model:
    build = partial(
        TaggerNetwork,
        gcn_widths=gcn_widths,
        gate=gate,
        combine=combine,
        dropout=dropout,
        gcn_dropout=gcn_dropout,
        graph_dropout=graph_dropout,
    )
    return wrap("gcn_tagger", NetworkShim(build), train=TaggerNetwork.loss, predict=padded.tag)


def seq2action_decoder(
    word_width: int = 96,
    subtree_width: int = 32,
    hidden_width: int = 128,
    head_width: int = 64,
    head_weight: float = 1.0,
    history: bool = True,
    subtree_features: bool = True,
    dropout: float = 0.25,
) -> Model:
    build = partial(
        ParserNetwork,
        word_width=word_width,
        subtree_width=subtree_width,
        hidden_width=hidden_width,
        head_width=head_width,
        head_weight=head_weight,
        history=history,
        subtree_features=subtree_features,
        dropout=dropout,
    )
    return wrap("seq2action_decoder", NetworkShim(build), train=ParserNetwork.loss, predict=padded.parse)
