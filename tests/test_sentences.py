"""In these cases ‖ marks a sentence break."""

from itertools import pairwise

import pytest

from spacy_synsem.text.constraints import atomize
from spacy_synsem.text.sentences import LONGEST_PIECE

PROSE = [
    "下雨了。‖带伞了吗？‖快走！",
    "真的吗？！‖太好了!!‖走吧?",
    "他说：“走吧。”‖我们就走了。",
    "他说：「走吧。」‖「好。」",
    '他说:"走吧."‖我们就走了.',
    "“走吧！”他说。‖我们就走了。",
    "他喊着“加油！”冲了出去。",
    "“走吧！”，他大喊。",
    "我读了《你好！世界》和（真的吗？）别的书。",
    "天渐渐黑了……‖我们回家吧。",
    "我……我不知道。",
    "有苹果、香蕉和梨……都很新鲜。",
    "气温是3.5度。‖见example.com/a?b=1的说明。",
    "今天下雨.‖我不去了.",
    "It works. ‖It is fast.",
    "Dr. Li和J. K. Rowling来了。",
    "1.先关电源。‖2.再开后盖。",
    "約翰．史密斯來了。",
    "标题\r\n\r\n‖第一行\n  ‖第二行",
    "\n\u3000开头。\u3000‖结尾。\n",
    "太棒了！😍‖明天见。",
    "他说：“下雨了。‖别去了。”‖我同意。",
]
DOTS = [
    "实验已经完成．‖结果见下表．",
    "求x的值．‖解：设x＝1．‖所以原式成立．",
    "如图，连接点A．‖过该点作垂线．",
    "故答案为f(x)．‖证明如下．",
    "则y = 2．‖同理可得．",
    "结果如下．‖A组明显更高．",
    "差异显著(P<0.05)．‖3组之间无差异．",
    "反应结束． ‖取出试管．",
    "他去了意大利．‖我们留在家里．",
    "（见下表．）‖下面讨论误差．",
    "1．先关电源．‖2．再开后盖．",
    "例1．求下列函数的导数．",
    "结果见表1．‖两组差异显著．",
    "A．北京 B．上海",
    "长约六一．五公尺。",
    "今天下雨.‖Tom没有来.",
    "会议取消了.‖3点再说.",
    "答案是B.‖我们继续.",
    "很热情周到.‖就是菜有点咸。",
    "彼得.杰克逊是导演.‖他也是编剧.",
    "乔治.华盛顿出生在弗吉尼亚",
    "卡爾．馬克思寫了這本書．‖我讀過．",
    "列夫·尼古拉耶维奇.托尔斯泰",
    "约翰.F.肯尼迪和J．K．罗琳都来过。",
    "史蒂夫.Jobs来了。",
    "见Eq. 3和Figs. 4的说明。",
    "请安装.NET和照片.JPG。",
]
MARKUP = [
    "<p>第一段。</p>‖<p>第二段。</p>",
    "<h1>标题</h1>‖<p>正文。</p>",
    "<ul><li>苹果</li>‖<li>梨。</li></ul>",
    "<div><p><b>好！</b></p></div>\n‖下一行",
    "他走了。\n</p>\n</div>",
    "第一行。<br>‖第二行<br/>‖第三行",
    '<a href="a.php?x" title="好！真好">链接</a>在这里。',
    "<!DOCTYPE html>",
    "<!-- 这是注释。 -->",
    "[b]注意！[/b]‖请先备份。",
    "**注意！**‖请先备份。",
    "第一句。‖**第二句。**‖第三句。",
    "第一句。‖*第二句*也重要。",
    "***太好了！***",
    "__完成了。__‖~~**作废。**~~‖新的。",
    "**他说：“好。”**‖我们走了。",
    "**注意！**，请先备份。",
    "**It works.** ‖**真的.**‖好",
    "#今天真好！#‖明天见",
    "好的！~~\n‖下一行",
    "好的！～‖明天见",
    "| 参数 | 说明。 |\n‖| a | 很好！ |",
    "见图。‖![示意图](a.png)",
    "见图![真的吗？看看](a.png?v=1)所示。",
    "请看[怎么安装？点这里](a.html)的说明。",
    "这是事实。[1][2]‖后来变了。[^注]",
    "用`a ? b : c`和`print('好！再见')`即可。‖然后保存。",
    "用``x! `y` z``表示。",
    "第一句`a`。‖第二句`b`。",
    "阶乘$n! + 1$很大。",
    "卖$5。‖买$6。",
    "如果a != b或者a ? b : c，就用user?.name和 !important，还有1..10和try...catch。",
    "文件在../下面。",
    "```\n‖print('好！再见')\n‖```\n‖好！‖再见",
]


def sentences(text):
    tokens = atomize([text])
    return [text[start:end] for start, end in pairwise([*tokens.starts[tokens.opens_sentence], len(text)])]


@pytest.mark.parametrize("parts", PROSE + DOTS + MARKUP)
def test_sentence_breaks(parts):
    assert sentences(parts.replace("‖", "")) == parts.split("‖")


@pytest.mark.parametrize("unit", ["我们去看书", "我们去看书，", "word ", "（", "“", "a.", "1"])
def test_endless_text_comes_in_bounded_pieces(unit):
    text = f"{unit}看" * 2000
    pieces = sentences(text)
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= LONGEST_PIECE + len(unit)


def test_a_long_sentence_is_cut_at_a_comma():
    assert all(piece.endswith("，") for piece in sentences("我们今天去看书，" * 100))
