"""Titles of works and laws, which Chinese puts in 《》."""

import numpy as np
import regex

from ..text.atoms import is_filler
from ..text.folding import fold
from ..tokens.table import END, ENT_IOB, SENT_START, START, TokenTable
from .marking import mark_entity

TITLE_LABELS = ("WORK_OF_ART", "LAW")

_TITLE = regex.compile("《(?:[^《》]{1,200}+|《[^《》]{0,200}+》){1,9}+》")
# 法 also means "method". The last endings are everyday words too, so only a long title with one is a law's.
_LAW = regex.compile(
    r"(?<=(?:(?<![方兵算语文句书魔说做想看疗技用活玩写手心剑枪佛乘戏画笔指唱读办])法"
    r"|法[案典规令]|条例|[公条和盟]约|协定|宪章|议定书|修正案|细则|通则|章程"
    r"|.{4}(?:办法|规定|规则|规程|准则|守则|决定|协议|解释|总则|令))"
    r"(?:草案|（[^（）]{1,20}）)?)"
)


def add_titles(table: TokenTable) -> None:
    """The brackets are no part of the entity, unless one word holds them and the title."""
    rows, text = table.rows, table.text
    if not len(rows) or text.find("《", position := rows[0, START], limit := rows[-1, END]) < 0:
        return
    starts, ends = np.ascontiguousarray(rows[:, START]), np.ascontiguousarray(rows[:, END])
    while found := _TITLE.search(text, position, limit):
        first, last = starts.searchsorted(found.start()), ends.searchsorted(found.end())
        is_whole = first <= last and (starts[first], ends[last]) == found.span()
        if not is_whole or (rows[first + 1 : last + 1, SENT_START] == 1).any():
            position = found.start() + 1
            continue
        position = found.end()
        inside = [
            row
            for row in range(first, last + 1)
            if not _is_padding(text[starts[row] : ends[row]], row in (first, last))
        ]
        if inside and not rows[inside[0] : inside[-1] + 1, ENT_IOB].any():
            title = fold("".join(found[0][1:-1].split()))
            mark_entity(rows, inside[0], inside[-1] + 1, "LAW" if _LAW.match(title, len(title)) else "WORK_OF_ART")


def _is_padding(word: str, is_outermost: bool) -> bool:
    return is_filler(word) or (is_outermost and len(word) == 1)
