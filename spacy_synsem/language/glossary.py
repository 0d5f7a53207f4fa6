"""Explanations, for `spacy.explain`, of the labels that spaCy does not know."""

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
    "case:loc": "localizer, a postposition of place or time (上, 以后)",
    "compound:dir": "verb of direction after a verb (起来)",
    "compound:vv": "verb or adjective of result after a verb (到, 完)",
    "compound:ext": "得 before a complement of extent",
    "csubj:pass": "clausal subject of a passive",
    "discourse:sp": "sentence-final particle",
    "flat:foreign": "part of a foreign phrase",
    "flat:name": "part of a name",
    "mark:adv": "adverbial marker (地)",
    "mark:rel": "marker of a relative clause (的)",
    "nmod:tmod": "temporal modifier",
    "nsubj:outer": "topic before the subject",
    "nsubj:pass": "subject of a passive",
    "obl:agent": "agent of a passive",
    "obl:patient": "object fronted by 把 or 将",
    "obl:tmod": "time of a predicate",
    "A0": "agent or experiencer",
    "A1": "patient, theme or content",
    "A2": "recipient, addressee or result",
    "BNF": "beneficiary",
    "CND": "condition",
    "CRD": "companion",
    "DIR": "source or goal of a movement",
    "DIS": "discourse marker",
    "EXT": "extent, duration or number of times",
    "MNR": "manner or means",
    "TMP": "time",
    "TPC": "topic",
}


def extend_glossary() -> None:
    for label, explanation in _LABELS.items():
        GLOSSARY.setdefault(label, explanation)
