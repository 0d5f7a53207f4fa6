import textwrap

import pytest
import spacy

from spacy_synsem.text.constraints import atomize
from spacy_synsem.text.dictionary import Dictionary, Entry
from spacy_synsem.text.unwrapping import unwrap_texts

PARAGRAPH = "本公司于2024-01-31发布了3.5万台新设备，价格是1,280.50元。他说：“我们明天见。”大家都很高兴！"


@pytest.mark.parametrize(
    "text",
    [
        "这次会议讨论明年的工作计↩划和预算。",
        "我们明天去北↩京参加一个很重要的会议。",
        "如果遇到问题，↩请及时联系我们的客户服务中心，我们会尽快处理并且答复。",
        "他大声地对我们说“走吧↩”，就出去了。",
        "这次会议讨论明年的工作计↩划。\n\n第二段也很长很长很长很长↩很长。",
        "通知\n这次会议讨论明年的工作计↩划和预算。",
        "使用说明\n本产品适合三岁以上的儿童使用。",
        "第一章 总则\n第一条 为了保护↩权益，依照本法↩第五条规定办理：\n（一）登记；\n（二）备案",
        "这件事情应当依照本条第↩一、二款的规定处理。",
        "# 标题很长很长很长\n正文很长很长很长很↩长。\n- 列表的第一项很长\n- 列表的第二项很长↩  很长",
        "\u3000\u3000第一段很长很长很↩长很长很长很长很长很长\n\u3000\u3000第二段。",
        "第一条↩为了保护各方的合法权益，制定↩本法。\n第二条↩本法适用于全体公民和各类组织。",
        "1、苹果\n2、香蕉\n3、梨",
        "| 甲 | 乙 |\n| 一 | 二 |",
        "```\n代码的第一行\n代码的第二行\n```",
        "这是一个写满了整整一行的长句子，↩到这里还没有写完，还要继续再写上↩一点\n这是没有缩进的下一段。",
        "It was the best of times, it was↩the worst of↩https://example.com/a/very/long/path",
    ],
)
@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \n"])
def test_only_breaks_inside_a_paragraph_are_taken_out(text, line_break):
    wrapped = text.replace("\n", line_break).replace("↩", line_break)
    expected = text.replace("↩", "").replace("\n", line_break)
    assert unwrap_texts([wrapped]).texts[0].replace(" ", "") == expected.replace(" ", "")


@pytest.mark.parametrize(
    ("wrapped", "expected"),
    [
        ("我住在New\nYork", "我住在New York"),
        ("It works.\nYes", "It works. Yes"),
        ("信号叫Wi-\nFi", "信号叫Wi-Fi"),
        ("价格是12.\n75", "价格是12.75"),
        ("见http://a.cn/pa\nth", "见http://a.cn/path"),
        ("我买了iPhone\n手机", "我买了iPhone手机"),
    ],
)
def test_a_break_between_latin_words_is_a_space(wrapped, expected):
    assert unwrap_texts([wrapped]).texts == [expected]


def by_character(text, tokens):
    """What the networks are told about each character that they see."""
    seen = []
    for start, end, boundary, tag, is_filler, opens in zip(*tokens[:6], strict=True):
        if not is_filler:
            seen += [(text[start], boundary, tag, opens), *((inside, -1, 0, False) for inside in text[start + 1 : end])]
    return seen


def test_wrapping_at_any_width_changes_nothing_for_the_networks():
    expected = by_character(PARAGRAPH * 3, atomize([PARAGRAPH * 3]))
    for width in range(8, 50):
        wrapped = textwrap.fill(PARAGRAPH * 3, width, break_on_hyphens=False)
        assert by_character(wrapped, atomize([wrapped], unwrap=True)) == expected, width


def test_dictionary_entries_match_across_a_break():
    dictionary = Dictionary()
    dictionary.add([Entry("降噪耳机"), Entry("New York", force=True)])
    text = "我在New\nYork买了降噪\n耳机。"
    tokens = atomize([text], dictionary=dictionary, unwrap=True)
    assert [text[start:end] for start, end, _ in tokens.matches] == ["降噪\n耳机"]
    assert tokens.boundaries[2:6].tolist() == [1, 1, -1, 1]


def test_the_pipeline_keeps_the_text_and_joins_across_the_break():
    nlp = spacy.load("zh_synsem", config={"nlp.tokenizer.unwrap": True})
    text = "这次会议主要讨论明年的工作计\n划和预算安排。"
    doc = nlp(text)
    assert doc.text == text and len(list(doc.sents)) == 1 and "计\n划" in [token.text for token in doc]
    nlp.tokenizer.unwrap = False
    assert len(list(nlp(text).sents)) == 2
