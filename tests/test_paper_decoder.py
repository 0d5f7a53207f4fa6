"""Seq2Action's own decoder and objective, against equations 6 to 8."""

from itertools import product

import numpy as np
import pytest
import spacy
import torch
from thinc.api import Adam

from spacy_synsem.backends.onnx_runner import OnnxRunner
from spacy_synsem.nn.paper_decoder import PaperDecoder
from spacy_synsem.pipeline.segmenter import Tag
from spacy_synsem.search.ngrams import NgramIndex
from spacy_synsem.search.sentences import FORBIDDEN, Analysis
from spacy_synsem.search.trace import Trace
from spacy_synsem.text.folding import code_points

from .helpers import TEXTS, analysis, build, gold_analyses, module_of, toy_examples, train
from .test_encoders import NGRAM_ENCODER
from .test_transitions import SYSTEM

SWITCHES = pytest.mark.parametrize(("history", "subtrees"), list(product([True, False], repeat=2)))
# Words of 2, 1, 3 and 1 characters, with arcs both ways and a stack three deep.
TREE, LENGTH = Analysis(*map(np.array, ([0, 2, 3, 6], [2, 0, 1, 1], [2, 2, 2, 2], [1, 3, 0, 2]))), 7


def paper_parser(compiled=False, encoder=NGRAM_ENCODER, examples=toy_examples, **settings):
    sizes = {"embedding_width": 8, "subtree_width": 8, "hidden_width": 48, "dropout": 0.0}
    model = {"@architectures": "spacy_synsem.Seq2ActionPaperDecoder.v1", **sizes, **settings}
    return build(
        encoder=encoder, parser={"model": model}, without="synsem_tagger", compiled=compiled, examples=examples
    )


def random_decoder(history=True, subtrees=True):
    torch.manual_seed(0)
    sizes = {"input_width": 8, "embedding_width": 3, "subtree_width": 5, "hidden_width": 7}
    decoder = PaperDecoder(**sizes, **SYSTEM._asdict(), history=history, subtree_features=subtrees, dropout=0)
    for parameter in decoder.requires_grad_(False).parameters():
        parameter.normal_(std=0.5)
    return decoder


def losses_by_the_equations(decoder, vectors, trace):
    """With a stack of (first character, last character, tag, subtree), one action at a time."""
    trees, stack, buffer, previous, memory, losses = decoder.subtrees, [], 0, 0, None, []

    def word(item):
        vector = (vectors[item[0]] + vectors[item[1]]) / 2
        return torch.cat([vector, decoder.tags.weight[item[2]]]) if trees else vector

    def subtree(item):
        cell = trees.from_word(word(item))
        return item[3] or (cell.tanh(), cell)

    for action, legal in zip(trace.actions[0].tolist(), trace.legal[0], strict=True):
        if action < 0:  # padding
            losses.append(0)
            continue
        top = [None, None, None, *stack][-3:]
        features = [word(item) if item else torch.zeros(decoder.widths[0]) for item in top]
        features += [subtree(item)[0] if item else torch.zeros(5) for item in top] if trees else []
        features.append(vectors[buffer] if buffer < len(vectors) else decoder.end_of_buffer)
        if decoder.history:
            inputs = torch.cat([*features, decoder.previous_action.weight[previous]])
            (hidden,), memory = decoder.history(inputs[None], memory)
        else:
            hidden = decoder.hidden(torch.cat(features)).relu()
        scores = decoder.output(hidden) + torch.tensor(FORBIDDEN * ~legal[SYSTEM.kinds()])
        losses.append(-scores.log_softmax(0)[action].item())
        kind, previous = SYSTEM.kinds()[action], action + 1
        if kind == 0:
            stack[-1], buffer = (stack[-1][0], buffer, *stack[-1][2:]), buffer + 1
        elif kind == 1:
            stack, buffer = [*stack, (buffer, buffer, action - 1, None)], buffer + 1
        else:
            head, dependent = stack[-2:] if kind == 3 else stack[:-3:-1]
            joined = None
            if trees:
                states, cells = (torch.cat(own)[None] for own in zip(subtree(head), subtree(dependent), strict=True))
                gate, cell = trees.compose(states, cells, trees.gates.bias + trees.action_gates.weight[action])
                joined = (gate * cell.tanh())[0], cell[0]
            stack[-2:] = [(*head[:3], joined)]
    return losses


@SWITCHES
def test_the_losses_follow_equations_6_and_7(history, subtrees):
    decoder, vectors = random_decoder(history, subtrees), torch.randn(LENGTH, 8)
    trace = Trace.of(SYSTEM, np.array([0, LENGTH]), TREE)
    found = decoder.action_losses(vectors[None], torch.tensor([LENGTH]), trace)[0]
    assert found.tolist() == pytest.approx(losses_by_the_equations(decoder, vectors, trace), abs=1e-4)


def test_the_loss_is_a_mean_over_each_sentences_actions():
    decoder, vectors = random_decoder(), torch.randn(2, LENGTH, 8)
    short = Analysis(*map(np.array, ([0], [1], [0], [0])))
    means = [
        sum(losses_by_the_equations(decoder, own[:length], Trace.of(SYSTEM, np.array([0, length]), tree)))
        / (length + len(tree.starts) - 1)
        for own, length, tree in zip(vectors, (LENGTH, 2), (TREE, short), strict=True)
    ]
    both = Analysis(*(np.append(own, last) for own, last in zip(TREE, (LENGTH, 1, 4, 0), strict=True)))
    trace = Trace.of(SYSTEM, np.array([0, LENGTH, LENGTH + 2]), both)
    assert decoder.loss(vectors, torch.tensor([LENGTH, 2]), trace, None).item() == pytest.approx(np.mean(means), 1e-4)


def test_the_component_does_not_divide_that_mean_again():
    nlp = paper_parser()
    parser, examples = nlp.get_pipe("seq2action_parser"), toy_examples(nlp)
    inputs = parser.training_inputs(parser.encoder.training_batch(examples))
    mean = parser.model.predict(("loss", *inputs)).item()
    assert nlp.update(examples, sgd=False)["seq2action_parser"] == pytest.approx(mean)


@pytest.mark.parametrize("is_decay", [True, False])
def test_l2_as_a_term_of_the_loss_covers_every_parameter(is_decay):
    nlp = paper_parser()
    modules = [module_of(nlp, name) for name in nlp.pipe_names]
    before = {weight: weight.detach().clone() for module in modules for weight in module.parameters()}
    # The term outweighs the data, and Adam's first step is the learning rate times the gradient's sign.
    nlp.update(toy_examples(nlp)[:1], sgd=Adam(0.001, L2=1e6 if not is_decay else 0.1, L2_is_weight_decay=is_decay))
    shrunk = [torch.allclose((old - new)[old > 0.01], torch.tensor(0.001), atol=1e-5) for new, old in before.items()]
    assert all(shrunk) != is_decay


@SWITCHES
def test_the_search_finds_what_was_trained_and_new_labels_change_nothing(history, subtrees):
    nlp = paper_parser(history=history, subtree_features=subtrees)
    train(nlp, 100)
    assert [analysis(doc) for doc in nlp.pipe(TEXTS)] == gold_analyses()
    parser = nlp.get_pipe("seq2action_parser")
    count = parser.system.action_count
    parser.add_labels({Tag("NOUN", "new"): parser.tags[0]}, {"new": "obj"})
    assert parser.system.action_count == count + 3
    assert [analysis(doc) for doc in nlp.pipe(TEXTS)] == gold_analyses()


def test_it_is_exported_and_reloaded(tmp_path):
    nlp = paper_parser(compiled=True)
    train(nlp, 100)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert isinstance(loaded.get_pipe("seq2action_parser").runner, OnnxRunner)
    assert [analysis(doc) for doc in loaded.pipe(TEXTS)] == gold_analyses()


def test_pretrained_words_that_training_lacks_get_rows():
    def with_vectors(nlp):
        nlp.vocab.set_vector("鲸", np.full(16, 5, dtype="f"))
        nlp.vocab.set_vector("鲸鱼", np.full(16, 0.25, dtype="f"))
        return toy_examples(nlp)

    encoder = module_of(paper_parser(examples=with_vectors), "synsem_encoder")
    for table, word, value in ((encoder.ngrams[0], "鲸鱼", 0.25), (encoder.positions, "鲸", 5)):
        row = NgramIndex(table.keys.numpy()).rows(code_points(word)[None].copy(), len(word))[0, 0]
        assert table.weight[row].mean().item() == pytest.approx(value, rel=0.02)
