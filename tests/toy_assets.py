"""Tiny stand-ins for the project's data files."""

import io
import json
import zipfile


def _json(value):
    return json.dumps(value).encode()


def _zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.json", content)
    return buffer.getvalue()


_MARKDOWN = """---
title: 配置
---

## 第一节 <span class="new">新增</span>
:label:`sec_one`

- 请看[**说明**](/a.md#b)中的 `port` 一项。
> 1. 大小是 3 &lt; 4。

```sh
echo 代码
```
<!-- 注释
两行 -->
| 表 | 格 |
设$x$为输入。
"""
_TRANSCRIPT = "# 會議\n\n### 主席：\n我們開始。\n\n> （休息）\n"
_MEMORY = '<tmx><tu><tuv xml:lang="en"><seg>A cough</seg></tuv><tuv xml:lang="zh"><seg>他咳嗽。</seg></tuv></tu></tmx>'
_SQUAD = {"data": [{"paragraphs": [{"context": "老师喜欢火车。", "qas": [{"question": "你看书吗？我明天 去。"}]}]}]}
_ARTICLE = {"title": "标题", "content": "\u3000\u3000市长来了。\n\n[招標方式]公開招標\n大家欢迎。"}
_CHAT = [{"messages": [{"message": "看过吗？", "attrs": [{"attrvalue": "简介"}]}]}]

# By source: a file's bytes, and the passages in it.
RAW_FILES = {
    **dict.fromkeys(("cmrc", "drcd", "xquad"), (_json(_SQUAD), ["老师喜欢火车。", "你看书吗？我明天 去。"])),
    **dict.fromkeys(("common_voice", "ntrex"), ("狗使用词典。\r\n".encode(), ["狗使用词典。"])),
    **dict.fromkeys(("president", "tainan"), (_json(_ARTICLE), ["市长来了。", "大家欢迎。"])),
    **dict.fromkeys(
        ("laws", "tidb", "d2l"), (_MARKDOWN.encode(), ["第一节 新增", "请看说明中的 port 一项。", "大小是 3 < 4。"])
    ),
    "tatoeba": ("1\tcmn\t猫到了。\n".encode(), ["猫到了。"]),
    "crosswoz": (_zipped(_json({"1": {"messages": [{"content": "她睡觉了。"}]}})), ["她睡觉了。"]),
    "kdconv": (_json(_CHAT), ["看过吗？"]),
    "meetings": (_TRANSCRIPT.encode(), ["我們開始。"]),
    "reviews": ('\ufeffindex,reviewbody,star\n1,"好吃,便宜\\\\n  再来",5\n'.encode(), ["好吃,便宜", "再来"]),
    "reports": (b"\n".join(_json({"content": text}) for text in ("一、\n回顾", "展望")), ["一、", "回顾", "展望"]),
    "tico": (_MEMORY.encode(), ["他咳嗽。"]),
}


def toy_entities(treebank):
    """A file like Universal NER's for a CoNLL-U file, in which each sentence's first word is a person."""
    lines = []
    for line in treebank.read_text(encoding="utf-8").splitlines():
        number, word, *_ = [*line.split("\t"), ""]
        lines.append(f"{number}\t{word}\t{'B-PER' if number == '1' else 'O'}\t-\t-" if number.isdecimal() else line)
    return "\n".join(lines)
