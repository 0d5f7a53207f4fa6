"""Whether a dot is a full stop. It also ends abbreviations and item numbers, and parts foreign names."""

import regex

from .folding import fold
from .numerals import DIGITS

# The characters that foreign names are spelt with, folded. The second kind are common in other words too.
_NAME_CHARACTERS = frozenset(
    "斯尔克德特里拉罗利尼马卡姆维约布翰恩伯奥威西夫科纳哈亚阿米格乔伊伦雷巴普莱洛兰安丽弗迪杰蒂鲁瑟贝诺廉托艾麦玛华"
    "勒吉林瓦埃瑞希亨森凯莫达李塞卫霍萨查波曼塔菲史莉韦戴顿帕莎梅赫佩库娜沃坦戈古汤丁奇劳汉索妮蒙辛皮琳芬彼杜沙乌泰"
    "密朗迈丹温盖桑茨福博列肯宾图唐汀奈卢鲍齐欧登兹厄康摩扎柏班坎怀伍默柯耶琼雅丝夏肖穆休黛宁爱珊邦佐隆汗胡烈什詹甘"
    "葛尤毕舍娅哥昂雯潘贾蕾勃裘奎珀露歇墨昆珍斐伽薇屈卜舒侬赖契缪罕薛吕冈姬撒蓬冯涅夸逊堤浦甫庞迦卓伏芭仑莲捷滕彭坡"
    "鄂黎儒钦翁芒诃苏琪茜芙凡柴邓妲娃蜜芮邱丘黑哲努朱嘉佛赛泽叶茱蔻碧荷妃婕玫娥翠祖奴犹崔川崎藤凱侯谢梵曾赞扬杨坤锡"
    "逖缇翡裴藩珂柳莘萝蓓葆韩姜尹朴"
)
_AMBIGUOUS_CHARACTERS = frozenset(
    "治文多保大海加本费内金基理得南士根路道提考施切万高比易修白明因范英龙派代富那美门各拜尚培圣毛强菜雪秋简察居盛汪廷"
    "儿孟山"
)

_ABBREVIATION = regex.compile(
    r"(?<=(?<![A-Za-z])(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|No|Vol|Figs?|Eq|Ref|Sec|Ch|Inc|Ltd|Co|Corp|Dept|Mt|"
    r"vs|VS|etc|al|pp|cf|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Ph\.D))"
)
_LETTER = regex.compile(r"(?<=(?<![A-Za-zＡ-Ｚ])[A-Za-zＡ-Ｚ])")
# After Han or in a formula, a letter is a variable or a grade: 答案是B. 求2x.
_VARIABLE = regex.compile(r"(?<=[\p{Han}\d=＝+＋×∠△].)(?<!选项.|選項.)")
_ITEM_NUMBER = regex.compile(
    r"(?<=(?:^|[\s：:；;，,。！？!?.．*#>(（])(?<![=＝+＋<×] |\d[.．:：,])(?:例[题題]?|[图圖表])?"
    r"(?:\d{1,3}(?:[.．]\d{1,3}){0,4}|[一二三四五六七八九十]{1,3}|[IVX]{1,4}))"
)
_DECIMAL_POINT = regex.compile(
    rf"(?<=[{DIGITS}十]).[{DIGITS}]{{1,3}}+(?:公|[米元%％万萬亿億])|(?<=[{DIGITS}]).[{DIGITS}]{{2}}"
)
_OPENS_SENTENCE = regex.compile(
    r".(?:\s++[^\sa-z]|[\p{Han}“「《（【])"
    r"|(?<=\p{Han}{2}).(?:\d|[A-Z](?![.．]))"  # a Latin word or a number, but not an initial
    r"|(?<=[^\d\s])．[\w(]"
)
_HAN = regex.compile(r"\p{Han}")


def is_full_stop(text: str, at: int, end: int) -> bool:
    """For a lone . or ． at this offset. Closing markup runs from there to `end`."""
    if end == at + 1 and not _OPENS_SENTENCE.match(text, at):
        return False
    if _ABBREVIATION.match(text, at) or _ITEM_NUMBER.match(text, at) or _DECIMAL_POINT.match(text, at):
        return False
    before, after = _name_length(text[max(at - 4, 0) : at][::-1]), _name_length(text[at + 1 : at + 5])
    if _LETTER.match(text, at):
        return bool(_VARIABLE.match(text, at) and _HAN.match(text, at + 1)) and after < 1.5
    if text[at + 1].isascii() and text[at + 1].isalpha():
        return before < 2
    # A writer whose sentence ends in 。 has no need of the dot as a stop.
    shortest_name = 2 if "。" in text[at : at + 50].partition("\n")[0] else 3
    return not (before and after and before + after >= shortest_name)


def _name_length(characters: str) -> float:
    """How many of the first characters could spell a foreign name. Ambiguous ones count half."""
    length = 0.0
    for character in fold(characters):
        if character in _NAME_CHARACTERS:
            length += 1
        elif character in _AMBIGUOUS_CHARACTERS:
            length += 0.5
        else:
            break
    return length
