import pickle
import random

import numpy as np
import pytest
import spacy
import torch

from spacy_synsem.nn.encoders import PositionAttention
from spacy_synsem.nn.ngrams import code_points
from spacy_synsem.nn.transformer import has_bf16, windows
from spacy_synsem.nn.word_list import LENGTHS, WordList
from spacy_synsem.pipeline.wrapping import shim_of
from spacy_synsem.text.folding import fold

from .helpers import SMALL_ENCODER, TEXTS, analysis, build, gold_analyses, toy_examples, train

NGRAM_ENCODER = {"@architectures": "spacy_synsem.NgramEncoder.v1", "embedding_width": 16, "units": 8, "dropout": 0.0}


def transformer(folder, **settings):
    return {"@architectures": "spacy_synsem.TransformerEncoder.v1", "name": str(folder), "bf16": False, **settings}


def encode(nlp, *texts):
    return nlp.get_pipe("synsem_encoder").network.eval()([fold(text) for text in texts]).detach()


@pytest.fixture(params=["bigram", "ngram", "ngram without positions", "transformer"])
def encoder(request):
    if request.param == "transformer":
        return transformer(request.getfixturevalue("tiny_bert"), window=8, learn_rate_scale=0.5)
    return (
        SMALL_ENCODER
        if request.param == "bigram"
        else NGRAM_ENCODER | {"position_embeddings": " " not in request.param}
    )


def test_padding_does_not_leak(encoder):
    nlp = build(encoder=encoder)
    for text, vectors in zip(["我", *TEXTS], encode(nlp, "我", *TEXTS), strict=True):
        assert torch.allclose(vectors[: len(text)], encode(nlp, text)[0], atol=1e-5)


def test_overfits_and_reloads(encoder, tmp_path):
    nlp = build(encoder=encoder)
    train(nlp, 80)
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (nlp, spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert [analysis(doc) for doc in copy.pipe(TEXTS)] == gold_analyses()
        assert torch.equal(encode(copy, *TEXTS), encode(nlp, *TEXTS))


def test_position_attention_follows_the_papers_equations():
    torch.manual_seed(0)
    attention, plain, by_position = PositionAttention(width=3, window=1), torch.randn(1, 4, 3), torch.randn(1, 4, 4, 3)
    context, own = plain[0, 1:4].mean(0), by_position[0, 2]
    scores = own @ attention.query.weight @ context + torch.randn(3) @ context + own @ attention.query.bias
    assert torch.allclose(attention(plain, by_position)[0, 2], scores.softmax(0) @ own, atol=1e-6)


def test_tables_start_from_pretrained_vectors():
    def with_vectors(nlp):
        nlp.vocab.set_vector("樂", np.full(16, 0.5, dtype="f"))
        nlp.vocab.set_vector("图书馆", np.full(16, 0.25, dtype="f"))
        return toy_examples(nlp)

    network = build(encoder=NGRAM_ENCODER, examples=with_vectors).get_pipe("synsem_encoder").network
    for table, ngram, value in ((network.characters, "乐", 0.5), (network.ngrams[1], "图书馆", 0.25)):
        assert table(table.rows(torch.tensor([[*map(ord, ngram)]]))).flatten().tolist() == [value] * 16


@pytest.mark.parametrize("size", [4, 7, 16])
def test_windows_answer_once_for_every_position_with_context(size):
    for length in range(1, 60):
        found = windows(length, size)
        assert [position for _, answered in found for position in answered] == list(range(length))
        for seen, answered in found:
            assert len(seen) <= size
            assert seen.start <= max(0, answered.start - size // 4)
            assert seen.stop >= min(length, answered.stop + size // 4)


def test_a_reloaded_transformer_knows_capitals_quotes_and_single_digits(tiny_bert, tmp_path):
    build(encoder=transformer(tiny_bert)).to_disk(tmp_path)
    gone = {"components.synsem_encoder.model.name": str(tmp_path / "gone")}
    network = spacy.load(tmp_path, config=gone).get_pipe("synsem_encoder").network
    assert network.tokenizer.convert_ids_to_tokens(network.pieces(fold("“OK”20"))) == list("「ok」20")


def test_a_transformer_has_its_own_learning_rate_and_frozen_layers(tiny_bert):
    nlp = build(encoder=transformer(tiny_bert, learn_rate_scale=0.1, frozen_layers=1))
    layers = nlp.get_pipe("synsem_encoder").network.transformer.encoder.layer
    weights = [*(layer.output.dense.weight for layer in layers), nlp.get_pipe("synsem_tagger").network.output.weight]
    before = [weight.clone() for weight in weights]
    train(nlp, 1)  # Adam's first step is as large as the learning rate
    steps = [(weight - old).abs().max().item() for weight, old in zip(weights, before, strict=True)]
    assert steps == pytest.approx([0, 0.001, 0.01], rel=0.01)


@pytest.mark.parametrize("capabilities", [{"avx2": True}, {"avx512_bf16": True}, {"amx_bf16": True}])
def test_bf16_only_where_the_processor_has_it(tiny_bert, monkeypatch, capabilities):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    nlp, kinds = build(encoder=transformer(tiny_bert, bf16=True)), []
    dense = nlp.get_pipe("synsem_encoder").network.transformer.encoder.layer[0].output.dense
    dense.register_forward_hook(lambda _, __, output: kinds.append(output.dtype))
    assert encode(nlp, "我").dtype == torch.float32
    assert has_bf16(torch.device("cpu")) == ("avx2" not in capabilities)
    assert kinds == [torch.float32 if "avx2" in capabilities else torch.bfloat16]


def test_weights_from_a_later_format_are_refused(untrained):
    with pytest.raises(ValueError, match="Upgrade"):
        shim_of(untrained.get_pipe("synsem_encoder").model).from_bytes(spacy.util.srsly.msgpack_dumps({"format": 99}))


def test_the_word_list_against_brute_force():
    chance = random.Random(0)
    corpus = {tuple("".join(chance.choices("ab", k=chance.randint(1, 7))) for _ in range(4)) for _ in range(40)}
    words, text = WordList(width=3, dropout=0.0), "".join(chance.choices("abc", [5, 5, 1], k=40))
    words.extend([*corpus, *corpus])
    for is_training in (False, True):
        expected = torch.zeros(len(text), 3)
        for start, length in ((s, n) for n in LENGTHS for s in range(len(text) - n + 1)):
            word = text[start : start + length]
            as_word = sum(own.count(word) for own in corpus)
            as_string = sum("".join(own).startswith(word, at) for own in corpus for at in range(30))
            if grade := words.grades(torch.tensor([as_word, as_string]) - int(is_training)):
                first = sum(range(LENGTHS[0], length))
                expected[start : start + length] += words.weight[first : first + length, grade]
        found = words.train(is_training)(code_points([text, text * 2], torch.device("cpu"))[0])[0, : len(text)]
        assert expected.any() and torch.allclose(found, expected, atol=1e-6)
