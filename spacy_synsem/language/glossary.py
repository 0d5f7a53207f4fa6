"""Explanations, for `spacy.explain`, of GSD's labels that spaCy does not know."""

from spacy.glossary import GLOSSARY

_LABELS = {
    "BB": "marker of the passive or of a fronted object (被, 把)",
    "EC": "enumeration comma (、)",
    "NNB": "classifier or measure word",
    "PFA": "adjectival prefix",
    "PFN": "nominal prefix",
    "SFA": "adjectival suffix",
    "SFN": "nominal suffix",
    "SFV": "verbal suffix",
    "PRD": "demonstrative pronoun",
    "/": "slash, middle dot or other symbol",
    "(": "opening bracket",
    ")": "closing bracket",
    "...": "ellipsis",
    '"': "quotation mark",
    "acl:relcl": "relative clause",
    "aux:pass": "passive auxiliary",
    "compound:ext": "得 before a complement of extent",
    "csubj:pass": "clausal subject of a passive",
    "discourse:sp": "sentence-final particle",
    "flat:foreign": "part of a foreign phrase",
    "flat:name": "part of a name",
    "mark:adv": "adverbial marker (地)",
    "mark:rel": "marker of a relative clause (的)",
    "nmod:tmod": "temporal modifier",
    "nsubj:pass": "subject of a passive",
    "obl:agent": "agent of a passive",
    "obl:patient": "object fronted by 把 or 将",
}


def extend_glossary() -> None:
    for label, explanation in _LABELS.items():
        GLOSSARY.setdefault(label, explanation)
