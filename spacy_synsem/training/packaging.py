"""From a trained pipeline to a wheel."""

from collections.abc import Mapping
from importlib.metadata import version as installed_version
from pathlib import Path
from tempfile import TemporaryDirectory

from build import ProjectBuilder
from spacy.cli.package import package
from spacy.language import Language
from spacy.vocab import Vocab

_CONTINUING_RATE = 0.0005  # for users who call nlp.update


def describe(nlp: Language, name: str, version: str, scores: Mapping[str, object]) -> None:
    """Fill in the meta, and take the training run's paths and schedule out of the config."""
    extras = "[trf]" if "spacy_synsem.TransformerEncoder" in nlp.config.to_str() else ""
    nlp.meta.update(
        name=name,
        version=version,
        # Left to itself, spaCy would pin the library to one minor version.
        requirements=[f"spacy-synsem{extras}>={installed_version('spacy-synsem')}"],
        performance={metric: round(score, 4) for metric, score in scores.items() if isinstance(score, float)},
    )
    nlp.config["paths"].update(dict.fromkeys(nlp.config["paths"]))
    nlp.config["training"]["optimizer"]["learn_rate"] = _CONTINUING_RATE


def build_package(nlp: Language, output: Path, documents: Mapping[str, str]) -> Path:
    """Writes the package's source folder into `output`, and gives the path of its wheel."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        # Our networks keep their own tables, so the corpus's words need not ship. Others may need the vocabulary.
        is_ours = all(factory.startswith(("synsem_", "seq2action_")) for factory in nlp.pipe_factories.values())
        nlp.to_disk(folder, exclude=["vocab"])
        (Vocab() if is_ours else nlp.vocab).to_disk(folder / "vocab")
        for file, text in documents.items():
            (folder / file).write_text(text, encoding="utf-8")
        output.mkdir(parents=True, exist_ok=True)
        package(folder, output, create_sdist=False, create_wheel=False, force=True)
    # spaCy would build the wheel in a fresh environment, which it fills from a package index.
    source = next(output.glob(f"*{nlp.meta['name']}-{nlp.meta['version']}"))
    return Path(ProjectBuilder(source).build("wheel", source / "dist", {"quiet": "true"}))
