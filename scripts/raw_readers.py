"""A reader for each format of raw text. Each gives a file's passages, without markup.

Label files point into these passages by number and offset, so a change to a reader means labelling again.
"""

import csv
import html
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from spacy_synsem.corpus.files import read_lines

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_PROSE = re.compile(
    r"\A---\n.*?\n---\n"  # front matter
    r"|^[ >]*```.*?```"
    r"|\$\$.*?\$\$"
    r"|<!--.*?-->",
    re.DOTALL | re.MULTILINE,
)
# A table's row, a picture, or a line with TeX or a cross-reference, which would leave a hole in its sentence.
_BROKEN_LINE = re.compile(r"^\s*[|!]|\$[^$]+\$|:[a-z_]+:`")
_LINE_MARKS = re.compile(r"^\s*(?:(?:#+|>|[-+*]|\d+\.)(?:\s+|$))*")
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_INLINE_MARKS = re.compile(r"</?(?:a|b|br|span|sup|code)\b[^>]*>|[*`]")
# Notices of tenders are forms, not prose: [招標方式]公開招標.
_FORM_FIELD = re.compile(r"\[[\u4e00-\u9fff]{2,}")
# A speaker's name or the title, or a note such as "> （中午休息）".
_NOT_SPEECH = re.compile(r"^[#>].*", re.MULTILINE)


def lines(path: Path) -> Iterator[str]:
    return (line.rstrip("\n") for _, line in read_lines(path))


def third_column(path: Path) -> Iterator[str]:
    return (line.split("\t")[2] for line in lines(path))


def squad(path: Path) -> Iterator[str]:
    for article in json.loads(path.read_bytes())["data"]:
        for paragraph in article["paragraphs"]:
            yield paragraph["context"]
            yield from (pair["question"] for pair in paragraph["qas"])


def crosswoz(path: Path) -> Iterator[str]:
    with zipfile.ZipFile(path) as archive:
        dialogues = json.loads(archive.read(archive.namelist()[0]))
    return (message["content"] for dialogue in dialogues.values() for message in dialogue["messages"])


def kdconv(path: Path) -> Iterator[str]:
    return (message["message"] for dialogue in json.loads(path.read_bytes()) for message in dialogue["messages"])


def article(path: Path) -> Iterator[str]:
    paragraphs = _paragraphs([json.loads(path.read_bytes())["content"]])
    return (paragraph for paragraph in paragraphs if not _FORM_FIELD.search(paragraph))


def article_lines(path: Path) -> Iterator[str]:
    return _paragraphs(json.loads(line)["content"] for line in path.read_bytes().splitlines())


def reviews(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        # These files spell a line break as one or two backslashes and an n.
        return _paragraphs([re.sub(r"\\+n", "\n", row["reviewbody"]) for row in csv.DictReader(file)])


def translation_memory(path: Path) -> Iterator[str]:
    variants = ElementTree.parse(path).iter("tuv")
    return _paragraphs(variant.findtext("seg", "") for variant in variants if variant.get(_LANGUAGE) == "zh")


def markdown(path: Path) -> Iterator[str]:
    return _markdown_prose(path.read_text(encoding="utf-8-sig"))


def transcript(path: Path) -> Iterator[str]:
    return _markdown_prose(_NOT_SPEECH.sub("", path.read_text(encoding="utf-8-sig")))


def _markdown_prose(text: str) -> Iterator[str]:
    whole = (line for line in _NOT_PROSE.sub("", text).splitlines() if not _BROKEN_LINE.search(line))
    return _paragraphs(_INLINE_MARKS.sub("", _LINK.sub(r"\1", _LINE_MARKS.sub("", line))) for line in whole)


def _paragraphs(texts: Iterable[str]) -> Iterator[str]:
    return (paragraph for text in texts for line in html.unescape(text).splitlines() if (paragraph := line.strip()))
