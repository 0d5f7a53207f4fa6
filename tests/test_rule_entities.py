"""Cases are words with spaces between them. [Brackets LABEL] mark an entity, and word/TAG gives a UPOS."""

import random
import re

import numpy as np
import pytest
import regex
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_synsem.entities import RULE_LABELS, add_numbers, add_titles
from spacy_synsem.entities.grammar import ENTITY, FIRST_CHARACTERS
from spacy_synsem.tokens.docs import read_docs, write_docs
from spacy_synsem.tokens.table import BEGIN, ENT_IOB, ENT_TYPE, INSIDE, OUTSIDE, SENT_START

VOCAB = Vocab()
PHRASES = {
    "DATE": (
        "2024 年 1 月 31 日|二〇〇八 年 八 月|貳零貳肆 年|2024-01-31|2021.6.18|2024/1/5|民國 109 年 3 月|"
        "公元 前 221 年|去年 年底|今年 上半年|七 月 份|3 月 5 日 至 7 日|5 月 3 号|十 月 中旬|农历 正月 十五|"
        "下 个 月|上 周 一|星期 六|禮拜天|周末|明天|20 世纪 30 年代|上 世纪 八十 年代 初|17 世纪 中叶|第三 季度|"
        "2019 - 2020 学年|13 岁|十几 岁|50 周年|三 个 多 月|十 年 前|过去 的 两 天|几十 年|一 年 半|半 年|第二 天|"
        "三 到 五 天|15 个 工作 日|夏季|春节|近 三 年|两 年 零 三 个 月"
    ),
    "TIME": (
        "18:30|8：30|08:05:59|9:00 - 17:30|下午 三 点|上午 十 點 半|凌晨 1 时 许|十一 点 四十五 分|八 点 零 五 分|"
        "一 点 钟|下午 一点|三 点 一 刻|周 三 下午 三 点|昨晚|昨天 晚上 8 点|早晨|48 小时|半 个 小时|十 分钟|"
        "十分 钟|两 个 半 小时|3 分 20 秒|第25 分钟|1 小时 30 分钟|八 点|7 点 左右|两 点 到 四 点"
    ),
    "MONEY": (
        "三千五百 元|949亿 美 元|1,280,000.50 元|$ 26,750|US $ 5|￥ 99|人民 币 壹万贰仟伍佰 元 整|"
        "新 台 幣 參萬陸仟 元整|五千 元 人民 币|50 块 钱|三 块 五|伍 角 叁 分|十二点六 亿 元|1100 万 英 镑|"
        "20 多 万 元|3 - 5 万 元|数百万 歐元|两百 块"
    ),
    "PERCENT": ("8%|９８％|6.8‰|百分 之 十二|百分之零点五|3 个 百分 点|30% 至 43%|3 - 5%|百分之百"),
    "QUANTITY": (
        "12.75 公斤|三十六点八 度|零下 五 度|25 ℃|37 ° C|120 平方 公里|1100亿 立方 米|5kg|85 mph|2 至 4 英寸|"
        "半 英寸|一 点 五 公里|兩 噸|7.5 级|60 公里 / 小时|500 毫升|一 米 八"
    ),
    "ORDINAL": ("第三|第 125|第一百零二|首次"),
    "CARDINAL": (
        "两|135|16,700|38 万|几百|上千|十几|25000 多|三分 之 二|1/3|一半|三 成|3:1|三 比 一|3.14|七八|伍佰|3万5千"
    ),
}
CASES = [
    "[明天 DATE] [下午 三 点 TIME] 开会",
    "[2023 年 5 月 6 日 DATE] [上午 9 点 TIME] 举行",
    "他 得 了 [第三 ORDINAL] 名",
    "[三 CARDINAL] 点 建议/NOUN 和 [两 CARDINAL] 块 石头/NOUN",
    "[七 点 TIME] 一起 走",
    "[三 年 DATE] 内 完成 约 [120 公里 QUANTITY]",
    "有 [3 CARDINAL] ， [200 CARDINAL] 人",
    "方案 [1 CARDINAL] ： [30 元 MONEY]",
    "[三 CARDINAL] 年 级 每 周 [四 天 DATE] 上课 ， [周 五 DATE] 天气 好",
    "[5 CARDINAL] 米兰 球员",
    "十分 好 ， 十 分 好 ， 千万 不 要 ， 万一 ， 万 一",
    "一起 ， 一 起 ， 一点 累 ， 一 点 一 点 ， 一 块 走 ， 一度 ， 万岁",
    "一 个 人 ， 几 个 人 ， 统一 ， 三明治 ， 千万/ADV 慢 点 ， 陆/PROPN 先生 ， 千里/PROPN",
    "电话 13800138000 或 010 ， 版本 3.12.1 ， 5G 网络",
    "《 [红楼 梦 WORK_OF_ART] 》 和 《 [孙子 兵法 WORK_OF_ART] 》 《 [游戏 规则 WORK_OF_ART] 》",
    "《 [三 体 WORK_OF_ART] 》 有 [三 CARDINAL] 部",
    "《 [中华 人民 共和 国 民法 典 LAW] 》 《 [勞動 基準 法 LAW] 》 《 [巴黎 协定 LAW] 》",
    "《 [网络 安全 审查 办法 （ 试行 ） LAW] 》",
    "《 [论 《 诗经 》 的 语言 WORK_OF_ART] 》",
    "[《呐喊》 WORK_OF_ART] 和 《 》 和 《 没有 写完",
]


def doc_of(words, spaces=None):
    parts = [re.fullmatch(r"(?s)(.+?)(?:/([A-Z]+))?", word).groups("") for word in words]
    return Doc(
        VOCAB,
        words=[word for word, _ in parts],
        spaces=spaces or [False] * len(words),
        pos=[tag or "NUM" for _, tag in parts],
        sent_starts=[at == 0 or words[at - 1] == "。" for at in range(len(words))],
    )


def recognised(docs):
    table = read_docs(docs)
    add_titles(table)
    add_numbers(table)
    return [[(span.text, span.label_) for span in doc.ents] for doc in write_docs(table, docs[0].vocab)]


@pytest.mark.parametrize("label", PHRASES)
def test_phrases(label):
    phrases = [phrase.split() for phrase in PHRASES[label].split("|")]
    found = recognised([doc_of(["是", *words, "了"]) for words in phrases])
    assert found == [[("".join(words), label)] for words in phrases]


@pytest.mark.parametrize("case", CASES)
def test_in_context(case):
    expected = [(text.replace(" ", ""), label) for text, label in re.findall(r"\[(.*?) ([A-Z_]+)\]", case)]
    assert recognised([doc_of(re.sub(r"\[| [A-Z_]+\]", "", case).split())]) == [expected]


def test_white_space_parts_only_digits():
    doc = doc_of(
        ["2018", "年", "\n", "9", "月", "有", "7", "2.5"], [True, False, False, True, False, False, True, False]
    )
    assert recognised([doc]) == [[("2018 年\n9 月", "DATE"), ("7", "CARDINAL"), ("2.5", "CARDINAL")]]


def test_the_first_characters_are_those_of_the_grammar():
    grammar = regex.compile(ENTITY.pattern)
    characters = set(ENTITY.pattern) | set("0123456789")
    assert {character for character in characters if grammar.fullmatch(character, partial=True)} == set(
        FIRST_CHARACTERS
    )


def test_entities_keep_to_open_tokens_and_to_one_sentence_in_any_batch():
    chance = random.Random(0)
    words = [*"|".join(PHRASES.values()).replace("|", " ").split(), *"《》。，\n好" * 30]
    table = read_docs([doc_of(chance.choices(words, k=chance.randrange(12))) for _ in range(600)])
    table.rows[:, ENT_IOB] = chance.choices([0, OUTSIDE, BEGIN], [8, 1, 1], k=len(table))
    before = table.rows.copy()
    for part in table.split(20):
        add_titles(part)
        add_numbers(part)
    in_parts, table.rows = table.rows, before.copy()
    add_titles(table)
    add_numbers(table)
    rows, is_taken = table.rows, before[:, ENT_IOB] != 0
    assert np.array_equal(rows, in_parts) and np.array_equal(rows[is_taken], before[is_taken])
    (inside,) = (rows[:, ENT_IOB] == INSIDE).nonzero()
    assert len(inside) and (rows[inside, SENT_START] != 1).all() and not is_taken[inside - 1].any()
    assert np.array_equal(rows[inside, ENT_TYPE], rows[inside - 1, ENT_TYPE])
    assert len(set(rows[:, ENT_TYPE]) - {0}) >= len(RULE_LABELS) - 1


def test_on_the_pipelines_own_words(shipped):
    cases = {
        "这台洗衣机卖两千八百元，比上个月便宜了5%。": [("两千八百元", "MONEY"), ("上个月", "DATE"), ("5%", "PERCENT")],
        "他們週六下午三點跑了十公里。": [("週六下午三點", "TIME"), ("十公里", "QUANTITY")],
        "我十分担心，万一下雨，千万不要一起出门。": [],
    }
    docs = list(shipped.pipe(cases, disable=["ner", "synsem_conventions"]))
    assert recognised(docs) == list(cases.values())
