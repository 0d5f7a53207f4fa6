"""spaCy's Chinese, adapted to a pipeline whose components make the words. Only this file uses spaCy's private names."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from os import cpu_count
from types import SimpleNamespace
from typing import Any

from spacy.lang.zh import Chinese
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import registry
from thinc.api import Optimizer

from ..tokens.docs import unsegmented
from .extensions import register_extensions
from .glossary import extend_glossary
from .lexemes import GETTERS
from .noun_chunks import noun_chunks
from .stages import Item, Stage, Text
from .workers import pipe_in_workers


class SynsemChinese(Chinese):
    """Runs our components in stages, between any others."""

    tokenizer: Any

    def __call__(self, text: str | Doc, *, disable: Iterable[str] = (), component_cfg: Any = None) -> Doc:
        item = self._item(text)
        (_, first), *others = self.stages(disable)
        doc = first(item)
        return Language.__call__(self._view(others), doc, component_cfg=component_cfg) if others else doc

    def pipe(  # type: ignore[override]
        self,
        texts: Iterable[Any],
        *,
        as_tuples: bool = False,
        batch_size: int | None = None,
        disable: Iterable[str] = (),
        component_cfg: Any = None,
        n_process: int = 1,
    ) -> Iterator[Any]:
        items = (self._item(*pair) for pair in texts) if as_tuples else map(self._item, texts)
        disable = [disable] if isinstance(disable, str) else list(disable)
        settings = {"batch_size": batch_size or self.batch_size, "disable": disable, "component_cfg": component_cfg}
        count = cpu_count() or 1 if n_process == -1 else n_process
        for doc in self.pipe_items(items, **settings) if count == 1 else pipe_in_workers(self, items, count, settings):
            if as_tuples:
                context, doc._context = doc._context, None
                yield doc, context
            else:
                yield doc

    def pipe_items(self, items: Iterable[Item], *, disable: Iterable[str], **settings: Any) -> Iterator[Doc]:
        return Language.pipe(self._view(self.stages(disable)), items, **settings)  # type: ignore[type-var]

    def stages(self, disable: Iterable[str] = ()) -> list[tuple[str, Any]]:
        """The enabled pipeline, with each run of our components as one. The first is ours, since it reads the text."""
        # The encoder does nothing of itself: its listeners ask it for vectors.
        enabled = [(name, own) for name, own in self.pipeline if name not in disable and not _has(own, "is_passive")]
        # Some components judge the networks' own words, so they go before any that rewrites those.
        first = next((number for number, (_, own) in enumerate(enabled) if _has(own, "rewrites_words")), len(enabled))
        enabled[first:] = sorted(enabled[first:], key=lambda pair: not _has(pair[1], "judges_words"))
        stages: list[tuple[str, Any]] = []
        for is_ours, run in groupby(enabled, lambda pair: _has(pair[1], "works_on_tables")):
            pairs = list(run)
            stages += [(pairs[0][0], self._stage([own for _, own in pairs]))] if is_ours else pairs
        if ours := [own for _, own in stages if isinstance(own, Stage)]:
            ours[0].takes_given_words = ours[-1].is_last = True
        if not stages or not isinstance(stages[0][1], Stage):
            stages.insert(0, ("tokenizer", _Atomizer(self._stage([]))))
        return stages

    def update(self, examples: Iterable[Example], _: Any = None, *, sgd: Any = None, **settings: Any) -> Any:  # type: ignore[override]
        # spaCy steps each component straight after its update, which is before the encoder has its gradients.
        if all(
            _has(own, "works_on_tables") or _has(own, "is_passive") for _, own in self.pipeline
        ) and not settings.get("annotates"):
            losses = self._update_ours(list(examples), settings.get("losses"), settings.get("exclude", ()))
        else:
            losses = super().update(examples, _, sgd=False, **settings)  # type: ignore[arg-type]
        if sgd is None:
            sgd = self._optimizer = self._optimizer or self.create_optimizer()  # type: ignore[has-type]
        for name, component in self.pipeline if sgd is not False else ():
            has_model = getattr(component, "model", None) not in (True, False, None)
            if name not in settings.get("exclude", ()) and _has(component, "is_trainable") and has_model:
                component.finish_update(sgd)  # type: ignore[attr-defined]
        return losses

    def _update_ours(self, examples: list[Example], losses: Any, exclude: Iterable[str]) -> dict[str, float]:
        """Without spaCy's copy of every predicted Doc, which our components never read."""
        validate_examples(examples, "Language.update")
        losses = {} if losses is None else losses
        for name, component in self.pipeline:
            if name not in exclude and hasattr(component, "update"):
                component.update(examples, losses=losses)
        return losses

    def evaluate(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Words that `make_doc` made are no input: the pipeline gets the text."""
        made = getattr(self.tokenizer, "made", ())
        examples = [
            Example(unsegmented(self, eg.text), eg.reference) if eg.predicted in made else eg for eg in examples
        ]
        # spaCy calls make_doc on every text only to time it, which would analyse the text twice.
        vars(self)["make_doc"] = str
        try:
            return super().evaluate(examples, **settings)
        finally:
            del vars(self)["make_doc"]

    def create_optimizer(self) -> Optimizer:
        # spaCy does not fill in variables here, and our schedules refer to training.max_steps.
        return registry.resolve({"optimizer": self.config.interpolate()["training"]["optimizer"]})["optimizer"]

    def _item(self, text: Any, *context: Any) -> Item:
        if isinstance(text, str) and hasattr(self.tokenizer, "atomize"):  # users may put in a tokenizer of their own
            return Text(text, *context)
        return self._ensure_doc_with_context(text, *context) if context else self._ensure_doc(text)

    def _stage(self, components: list[Any]) -> Stage:
        reading = (self.tokenizer.atomize, self.tokenizer.unwrap) if hasattr(self.tokenizer, "atomize") else ()
        limits = {"max_length": self.max_length, "error_handler": self.default_error_handler}
        return Stage(components, self.vocab, *reading, takes_given_words=False, **limits)  # type: ignore[arg-type, misc]

    def _view(self, pipeline: list[tuple[str, Any]]) -> Any:
        """What spaCy's own `__call__` and `pipe` need of a Language, with another pipeline."""
        shared = {"default_error_handler": self.default_error_handler, "batch_size": self.batch_size}
        return SimpleNamespace(pipeline=pipeline, _ensure_doc=lambda item: item, **shared)

    def _link_components(self) -> None:
        """spaCy links only the listeners that are enabled and that come after their encoder."""
        super()._link_components()
        for name, encoder in self.components:
            if _has(encoder, "is_passive"):
                encoder.name, encoder.listener_map = name, {}  # type: ignore[attr-defined]
                for _, component in self.components:
                    encoder.find_listeners(component)  # type: ignore[attr-defined]


class _Atomizer:
    """Goes before another library's component, which needs a Doc."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    def __call__(self, item: Item) -> Doc:
        return self._stage.atoms(item)

    def pipe(self, items: Iterable[Item], **_: Any) -> Iterator[Doc]:
        return map(self, items)


def _has(component: Any, flag: str) -> bool:
    return getattr(component, flag, False)


def set_up_language(nlp: Language) -> Language:
    nlp.__class__ = SynsemChinese  # spaCy allows a callback no other way to a subclass
    nlp.vocab.get_noun_chunks = noun_chunks
    nlp.vocab.lex_attr_getters.update(GETTERS)
    extend_glossary()
    register_extensions()
    return nlp


def create_language_setup() -> Callable[[Language], Language]:
    return set_up_language
