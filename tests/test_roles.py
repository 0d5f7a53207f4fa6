"""`token._.arguments`, on trees written in GSD's conventions and on what the rules make of them."""

import pytest
import spacy
from spacy.tokens import Token

from spacy_synsem.conventions import apply_conventions
from spacy_synsem.language.extensions import arguments, register_extensions

from .notation import doc_of, rewritten

UPOS = {"NN": "NOUN", "NNB": "NOUN", "NNP": "PROPN", "PRP": "PRON", "VV": "VERB", "JJ": "ADJ", "RB": "ADV", "CD": "NUM"}
UPOS |= {"IN": "ADP", "BB": "ADP", "AS": "AUX", "VC": "AUX", "CC": "CCONJ", ",": "PUNCT", "DEC": "PART", "DEV": "PART"}
CASES = [
    ("他/PRP/nsubj/5 买/VV/advcl/5 苹果/NN/obj/2 ，/,/punct/2 吃/VV/ROOT/0 香蕉/NN/obj/5", "买 A0=他 A1=苹果"),
    ("他/PRP/nsubj/2 买/VV/advcl/5 苹果/NN/obj/2 ，/,/punct/2 吃/VV/ROOT/0 香蕉/NN/obj/5", "吃 A0=他 A1=香蕉"),
    ("他/PRP/nsubj/2 买/VV/ROOT/0 苹果/NN/obj/2 ，/,/punct/5 吃/VV/parataxis/2 香蕉/NN/obj/5", "吃 A0=他 A1=香蕉"),
    ("小偷/NN/nsubj:pass/4 被/AS/aux:pass/4 警察/NN/nsubj/4 抓住/VV/ROOT/0", "抓住 A1=小偷 A0=警察"),
    ("会议/NN/nsubj/2 由/VV/ROOT/0 校长/NN/nsubj/4 主持/VV/ccomp/2", "主持 A1=会议 A0=校长"),
    ("把/BB/case/2 墙/NN/obl:patient/3 刷成/VV/ROOT/0 白色/NN/obj/3", "刷成 A1=墙 A2=白色"),
    ("昨天/NN/nmod:tmod/4 在/VV/advcl/4 上海/NNP/obj/2 见面/VV/ROOT/0", "见面 TMP=昨天 LOC=在上海"),
    ("在/IN/case/3 2020/CD/nummod/3 年/NNB/obl/4 毕业/VV/ROOT/0", "毕业 TMP=在2020年"),
    ("用/VV/advcl/3 毛笔/NN/obj/1 写/VV/ROOT/0", "写 MNR=用毛笔"),
    ("慢慢/RB/advmod/3 地/DEV/mark:adv/1 走/VV/ROOT/0", "走 MNR=慢慢地"),
    ("如果/IN/case/2 下雨/VV/advcl/4 不/RB/advmod/4 去/VV/ROOT/0", "去 CND=如果下雨 ADV=不"),
    ("对/IN/case/2 老师/NN/obl/3 说/VV/ROOT/0", "说 A2=对老师"),
    ("我/PRP/nsubj/2 去/VV/ROOT/0 北京/NNP/obj/2", "去 A0=我 DIR=北京"),
    ("等/VV/ROOT/0 三/CD/nummod/3 天/NNB/obj/1", "等 EXT=三天"),
    ("他/PRP/nsubj/2 写/VV/acl:relcl/5 的/DEC/mark:rel/2 长篇/JJ/amod/5 小说/NN/ROOT/0", "写 A0=他 A1=长篇小说"),
    ("写/VV/acl:relcl/4 小说/NN/obj/1 的/DEC/mark:rel/1 作家/NN/ROOT/0", "写 A1=小说 A0=作家"),
    ("他/PRP/nsubj/2 出生/VV/acl:relcl/4 的/DEC/mark:rel/2 地方/NN/ROOT/0", "出生 A0=他 LOC=地方"),
    ("妈妈/NN/nsubj/2 让/VV/ROOT/0 我/PRP/nsubj/4 休息/VV/ccomp/2", "休息 A0=我"),
    ("工厂/NN/nsubj/2 决定/VV/ROOT/0 裁员/VV/xcomp/2", "裁员 A0=工厂"),
    ("问题/NN/nsubj/2 解决/VV/ROOT/0 了/AS/aux/2", "解决 A1=问题"),
    ("电影/NN/nsubj/3 我/PRP/nsubj/3 看/VV/ROOT/0 过/AS/aux/3", "看 A1=电影 A0=我"),
    ("研究/VV/ROOT/0 和/CC/cc/3 开发/VV/conj/1 产品/NN/obj/3", "研究 A1=产品"),
    ("他/PRP/nsubj/4 是/VC/cop/4 好/JJ/amod/4 学生/NN/ROOT/0", "是 A0=他 A1=好学生"),
    ("价格/NN/nsubj/2 合理/JJ/ROOT/0", "合理 A0=价格"),
    ("价格/NN/nsubj/2 合理/JJ/ROOT/0", "价格"),
]


@pytest.mark.parametrize(("analysis", "expected"), CASES, ids=range(len(CASES)))
def test_both_conventions_give_the_same_arguments(analysis, expected):
    words = [word.split("/", 2) for word in analysis.split()]
    doc = doc_of(" ".join(f"{word}/{UPOS[tag]}/{tag}/{arc}" for word, tag, arc in words))
    predicate, *roles = expected.split()
    for own in (doc, rewritten(apply_conventions, doc)):
        (token,) = [token for token in own if token.text == predicate]
        assert [f"{span.label_}={span.text}" for span in arguments(token)] == roles


def test_arguments_in_a_later_sentence(shipped):
    doc = shipped("下雨了。 他把窗户打开了。")
    (verb,) = [token for token in doc if token.text == "打开"]
    assert [(span.label_, span.text) for span in verb._.arguments] == [("A0", "他"), ("A1", "窗户")]
    with pytest.raises(ValueError, match="E029"):
        _ = shipped("他来了。", disable=["seq2action_parser"])[1]._.arguments


def test_a_users_own_extension_stays():
    register_extensions()
    Token.set_extension("arguments", default="mine", force=True)
    try:
        spacy.blank("zh").add_pipe("synsem_conventions")
        assert spacy.blank("zh")("字")[0]._.arguments == "mine"
    finally:
        Token.remove_extension("arguments")
        register_extensions()
