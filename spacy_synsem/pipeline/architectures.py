"""The registered architectures. docs/configuration.md describes their settings."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import signature
from typing import Any

from thinc.api import Model

from ..backends.network import Network, wrap
from ..backends.transformer import TransformerNetwork
from ..search.ngrams import MOST_KINDS
from .encoder_inputs import bigram_inputs, code_inputs, ngram_inputs


def _recorded(name: str) -> Callable[[Callable[..., Model]], Callable[..., Model]]:
    """Keep the model's config block on its network, for a component that has to save a copy of another."""

    def decorate(create: Callable[..., Model]) -> Callable[..., Model]:
        @wraps(create)
        def record(*arguments: Any, **settings: Any) -> Model:
            model, given = create(*arguments, **settings), signature(create).bind(*arguments, **settings).arguments
            model.shims[0].config = {"@architectures": f"spacy_synsem.{name}.v1", **given}  # type: ignore[attr-defined]
            return model

        return record

    return decorate


@_recorded("BigramEncoder")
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
    gazetteer_kinds: int = 0,
) -> Model:
    if not 0 <= gazetteer_kinds <= MOST_KINDS * word_list:
        raise ValueError(f"gazetteer_kinds is at most {MOST_KINDS}, and needs word_list.")
    network = Network(
        "encoders.BigramEncoder",
        character_width=character_width,
        bigram_width=bigram_width,
        bigram_rows=bigram_rows,
        units=units,
        depth=depth,
        dropout=dropout,
        lower_units=lower_units,
        word_list=word_list,
        gazetteer_kinds=gazetteer_kinds,
    )
    inputs = partial(bigram_inputs, dropout=bigram_dropout, word_list=word_list, gazetteer_kinds=gazetteer_kinds)
    network.host.update(inputs=inputs, width=2 * units)
    return wrap("bigram_encoder", network)


@_recorded("NgramEncoder")
def ngram_encoder(
    embedding_width: int = 200,
    units: int = 200,
    rows: int = 200_000,
    window: int = 2,
    position_embeddings: bool = True,
    dropout: float = 0.33,
) -> Model:
    network = Network(
        "encoders.NgramEncoder",
        embedding_width=embedding_width,
        units=units,
        rows=rows,
        window=window,
        position_embeddings=position_embeddings,
        dropout=dropout,
    )
    network.host.update(inputs=partial(ngram_inputs, dropout=dropout), width=8 * units)
    return wrap("ngram_encoder", network)


@_recorded("TransformerEncoder")
def transformer_encoder(
    name: str = "google-bert/bert-base-chinese",
    window: int = 256,
    frozen_layers: int = 0,
    learn_rate_scale: float = 0.1,
    bf16: bool = True,
    lora_rank: int = 0,
    mask_rate: float = 0.0,
) -> Model:
    network = TransformerNetwork(
        name, lora_rank=lora_rank, frozen_layers=frozen_layers, window=window, bf16=bf16, mask_rate=mask_rate
    )
    network.learn_rate_scale = learn_rate_scale
    network.host.update(inputs=code_inputs)
    return wrap("transformer_encoder", network)


@_recorded("GCNTagger")
def gcn_tagger(
    gcn_widths: list[int] = [32, 64],  # noqa: B006 (spaCy writes the default into configs)
    gate: bool = True,
    combine: str = "concatenate",
    dropout: float = 0.25,
    gcn_dropout: float = 0.25,
    graph_dropout: float = 0.25,
    shared_output: bool = True,
) -> Model:
    if combine not in ("concatenate", "sum"):
        raise ValueError(f"combine is 'concatenate' or 'sum', not {combine!r}.")
    network = Network(
        "tagger.TaggerNetwork",
        gcn_widths=gcn_widths,
        gate=gate,
        combine=combine,
        dropout=dropout,
        gcn_dropout=gcn_dropout,
        shared_output=shared_output,
    )
    network.host.update(graph_dropout=graph_dropout)
    return wrap("gcn_tagger", network)


@_recorded("Seq2ActionDecoder")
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
    network = Network(
        "parser.ParserNetwork",
        word_width=word_width,
        subtree_width=subtree_width,
        hidden_width=hidden_width,
        head_width=head_width,
        history=history,
        subtree_features=subtree_features,
        dropout=dropout,
    )
    widths = (word_width, subtree_width * subtree_features, hidden_width * history)
    network.host.update(widths=widths, selects_heads=head_width > 0, head_weight=head_weight * (head_width > 0))
    return wrap("seq2action_decoder", network)


@_recorded("Seq2ActionPaperDecoder")
def seq2action_paper_decoder(
    embedding_width: int = 200,
    subtree_width: int = 200,
    hidden_width: int = 400,
    history: bool = True,
    subtree_features: bool = True,
    dropout: float = 0.33,
) -> Model:
    network = Network(
        "paper_decoder.PaperDecoder",
        embedding_width=embedding_width,
        subtree_width=subtree_width,
        hidden_width=hidden_width,
        history=history,
        subtree_features=subtree_features,
        dropout=dropout,
    )
    widths = (embedding_width * subtree_features, subtree_width * subtree_features, hidden_width * history)
    network.host.update(widths=widths, words_hold_vectors=True, loss_is_mean=True, selects_heads=False, head_weight=0.0)
    return wrap("seq2action_paper_decoder", network)
