import pickle
import random
import shutil

import numpy as np
import pytest
import safetensors.numpy
import spacy
import torch

from spacy_synsem.language.stages import BatchCache
from spacy_synsem.nn.encoders import PositionAttention
from spacy_synsem.nn.layers import has_bf16
from spacy_synsem.nn.transformer import windows
from spacy_synsem.pipeline.encoder_inputs import bigram_inputs
from spacy_synsem.search.ngrams import GRADES, WORD_LENGTHS, NgramIndex, grade_bits
from spacy_synsem.text.folding import code_points, fold

from .helpers import SMALL_ENCODER, TEXTS, analysis, build, gold_analyses, module_of, sentences_of, toy_examples, train

NGRAM_ENCODER = {"@architectures": "spacy_synsem.NgramEncoder.v1", "embedding_width": 16, "units": 8, "dropout": 0.0}


def transformer(folder, **settings):
    return {"@architectures": "spacy_synsem.TransformerEncoder.v1", "name": str(folder), "bf16": False, **settings}


def encode(nlp, *texts):
    """(positions, width)."""
    encoder, sentences = nlp.get_pipe("synsem_encoder"), sentences_of(nlp, *texts)
    vectors = np.empty((len(sentences.codes), encoder.width), np.float32)
    for group, own in encoder.encode(sentences, BatchCache()):
        vectors[group.positions[group.inside]] = own[group.inside]
    return vectors


@pytest.fixture(params=["bigram", "ngram", "ngram without positions", "transformer", "adapters"])
def encoder(request):
    if request.param in ("transformer", "adapters"):
        rank = 16 * (request.param == "adapters")
        return transformer(request.getfixturevalue("tiny_bert"), window=8, learn_rate_scale=0.5, lora_rank=rank)
    return (
        SMALL_ENCODER
        if request.param == "bigram"
        else NGRAM_ENCODER | {"position_embeddings": " " not in request.param}
    )


def test_padding_does_not_leak(encoder):
    nlp = build(encoder=encoder)
    alone = np.concatenate([encode(nlp, text) for text in ["我", *TEXTS]])
    assert encode(nlp, "我", *TEXTS) == pytest.approx(alone, abs=1e-5)


def test_overfits_and_reloads(encoder, tmp_path):
    nlp = build(encoder=encoder)
    train(nlp, 80)
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (nlp, spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert [analysis(doc) for doc in copy.pipe(TEXTS)] == gold_analyses()
        assert encode(copy, *TEXTS) == pytest.approx(encode(nlp, *TEXTS), abs=1e-4)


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

    network = module_of(build(encoder=NGRAM_ENCODER, examples=with_vectors), "synsem_encoder")
    for table, ngram, value in ((network.characters, "乐", 0.5), (network.ngrams[1], "图书馆", 0.25)):
        rows = NgramIndex(table.keys.numpy()).rows(code_points(ngram)[None].copy(), len(ngram))
        assert table(torch.tensor(rows[0, 0])).tolist() == [value] * 16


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
    network = module_of(spacy.load(tmp_path, config=gone), "synsem_encoder")
    assert network.tokenizer.convert_ids_to_tokens(network.pieces([*map(ord, fold("“OK”20"))])) == list("「ok」20")


def test_a_transformer_has_its_own_learning_rate_and_frozen_layers(tiny_bert):
    nlp = build(encoder=transformer(tiny_bert, learn_rate_scale=0.1, frozen_layers=1))
    layers = module_of(nlp, "synsem_encoder").transformer.encoder.layer
    weights = [*(layer.output.dense.weight for layer in layers), module_of(nlp, "synsem_tagger").output.weight]
    before = [weight.clone() for weight in weights]
    train(nlp, 1)  # Adam's first step is as large as the learning rate
    steps = [(weight - old).abs().max().item() for weight, old in zip(weights, before, strict=True)]
    assert steps == pytest.approx([0, 0.001, 0.001, 0.01], rel=0.01)


@pytest.mark.parametrize("capabilities", [{"avx2": True}, {"avx512_bf16": True}, {"amx_bf16": True}])
def test_bf16_only_where_the_processor_has_it(tiny_bert, monkeypatch, capabilities):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    nlp, kinds = build(encoder=transformer(tiny_bert, bf16=True)), []
    dense = module_of(nlp, "synsem_encoder").transformer.encoder.layer[0].output.dense
    dense.register_forward_hook(lambda _, __, output: kinds.append(output.dtype))
    assert encode(nlp, "我").dtype == np.float32
    assert has_bf16(torch.device("cpu")) == ("avx2" not in capabilities)
    assert kinds == [torch.float32 if "avx2" in capabilities else torch.bfloat16]


def test_weights_from_a_later_format_are_refused(untrained):
    with pytest.raises(ValueError, match="Upgrade"):
        untrained.get_pipe("synsem_encoder").network.from_bytes(spacy.util.srsly.msgpack_dumps({"format": 99}))


def test_the_word_list_and_the_gazetteer_against_brute_force(tmp_path):
    chance = random.Random(0)
    corpus = {tuple("".join(chance.choices("ab", k=chance.randint(1, 7))) for _ in range(4)) for _ in range(40)}
    listed = [("".join(chance.choices("abc", k=chance.randint(1, 7))), kind) for kind in [0, 1, 2] * 40]
    (tmp_path / "list").write_text("".join(f'"{word.upper()}"\tkind {kind}\r\n\n' for word, kind in listed))
    model = SMALL_ENCODER | {"word_list": True, "gazetteer_kinds": 3}
    encoder = spacy.blank("zh").add_pipe("synsem_encoder", config={"model": model})
    encoder.initialize(list, gazetteer=tmp_path / "list")
    words, text = encoder.network.edit().words, "".join(chance.choices("abc", [5, 5, 1], k=40))
    words.extend([*corpus, *corpus])
    for is_training in (False, True):
        expected = torch.zeros(len(text), words.weight.shape[2])
        for start, length in ((s, n) for n in WORD_LENGTHS for s in range(len(text) - n + 1)):
            word, first = text[start : start + length], sum(range(WORD_LENGTHS[0], length))
            as_word = sum(own.count(word) for own in corpus)
            as_string = sum("".join(own).startswith(word, at) for own in corpus for at in range(30))
            grade = int(grade_bits(np.array([[as_word, as_string]]) - int(is_training))[0]).bit_length()
            for column in {grade, *(1 + GRADES + kind for own, kind in listed if own == word)} - {0}:
                expected[start : start + length] += words.weight[first : first + length, column]
        codes = np.array([code_points(own) for own in (text.ljust(80, "\0"), text * 2)])
        features = bigram_inputs(encoder.network, codes, is_training, dropout=0, word_list=True, gazetteer_kinds=3)[2]
        assert expected.any() and torch.allclose(words(torch.tensor(features))[0, : len(text)], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("text", "message"), [("甲\t1\n乙 1", "line 2: expected a word"), ("甲\t1\n乙\t2", "line 2: '2' is one")]
)
def test_a_bad_gazetteer_is_placed(tmp_path, text, message):
    (tmp_path / "list").write_text(text, encoding="utf-8")
    model = SMALL_ENCODER | {"word_list": True, "gazetteer_kinds": 1}
    with pytest.raises(ValueError, match=message):
        spacy.blank("zh").add_pipe("synsem_encoder", config={"model": model}).initialize(
            list, gazetteer=tmp_path / "list"
        )


def test_adapters_alone_are_merged_into_the_base_that_they_were_trained_on(tiny_bert, tmp_path):
    shutil.copytree(tiny_bert, base := tmp_path / "base")
    nlp = build(encoder=transformer(base, lora_rank=2, learn_rate_scale=1.0))
    train(nlp, 3)
    whole, nlp.get_pipe("synsem_encoder").network.saves_base = len(nlp.to_bytes()), False
    assert len(nlp.to_bytes()) < whole - (base / "model.safetensors").stat().st_size / 2
    nlp.to_disk(tmp_path / "thin")
    loaded = spacy.load(tmp_path / "thin")
    assert encode(loaded, *TEXTS) == pytest.approx(encode(nlp, *TEXTS), abs=1e-4)
    before = encode(loaded, *TEXTS)
    train(loaded, 1)
    assert encode(loaded, *TEXTS) != pytest.approx(before, abs=1e-4)
    loaded.to_disk(tmp_path / "whole")

    weights = safetensors.numpy.load_file(base / "model.safetensors")
    weights["embeddings.LayerNorm.bias"] += 1
    safetensors.numpy.save_file(weights, base / "model.safetensors")
    with pytest.raises(ValueError, match="not those that this pipeline was trained on"):
        spacy.load(tmp_path / "thin")
    shutil.rmtree(base)
    with pytest.raises(OSError, match=r"^The transformer .* set components.synsem_encoder.model.name to a copy"):
        spacy.load(tmp_path / "thin")
    assert encode(spacy.load(tmp_path / "whole"), *TEXTS) == pytest.approx(encode(loaded, *TEXTS), abs=1e-4)


def test_a_transformers_bytes_are_the_same_at_every_load(tiny_bert, tmp_path):
    build(encoder=transformer(tiny_bert)).to_disk(tmp_path)
    assert spacy.load(tmp_path).to_bytes() == spacy.load(tmp_path).to_bytes()


def test_a_transformer_that_cannot_tell_the_characters_apart_is_refused(tiny_bert, tmp_path):
    from transformers import BertTokenizer

    shutil.copytree(tiny_bert, tmp_path, dirs_exist_ok=True)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "。"]
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="only 2 pieces for the corpus's"):
        build(encoder=transformer(tmp_path))
