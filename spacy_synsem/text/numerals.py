"""Numbers in Han characters that are one word for certain. The networks decide on all others."""

from collections.abc import Iterator

import regex

DIGITS = "零〇一二三四五六七八九"
FINANCIAL_DIGITS = "壹贰貳貮叁叄參参肆伍陆陸柒捌玖"

_DIGIT = "[一二两兩三四五六七八九]"
_INTEGER = rf"(?:(?:{_DIGIT}?十|{_DIGIT}[百千]|{_DIGIT}?[万萬亿億]零?|(?<=[百千])零){{1,12}}+{_DIGIT}?+)"
_MEASURE = "[万萬亿億元米度倍克吨噸斤秒岁歲升亩畝]|[个個]百分|公[里斤尺分顷頃升]|[千毫厘]|平方|立方|小[时時]|[美欧歐]元"
# 点 is also "o'clock" and "a little": 三点五十, 八点零五分, 七点一起走.
_DECIMAL = (
    rf"(?:{_INTEGER}|{_DIGIT}|零)[点點]"
    rf"(?:[{DIGITS}]{{1,12}}+(?={_MEASURE})|[一二三四五六七八九][{DIGITS}]{{1,12}}+(?![十百分点點]))"
)
_FINANCIAL_DIGIT = f"[{FINANCIAL_DIGITS}]"
_FINANCIAL = (
    rf"(?:{_FINANCIAL_DIGIT}?拾|{_FINANCIAL_DIGIT}[佰仟百千万萬亿億]|(?<=[拾佰仟万萬])[万萬亿億]|(?<=[佰仟万萬亿億])零)"
    rf"{{1,16}}+{_FINANCIAL_DIGIT}?+"
)
_NUMERAL = regex.compile(
    rf"(?P<financial>(?=[{FINANCIAL_DIGITS}拾]){_FINANCIAL}|{_FINANCIAL_DIGIT}(?:[{FINANCIAL_DIGITS}零]{{2,16}}+(?![拾佰仟万萬]))?)"
    rf"|{_DECIMAL}|(?P<integer>{_INTEGER})"
)
_CLUE = regex.compile(rf"[{FINANCIAL_DIGITS}拾零]|[点點][{DIGITS}]")
# 伍, 陆, 参, 肆 and 拾 are common in words too, as in 队伍万岁 and 大陆拾荒者.
_ONLY_NUMERAL = regex.compile("[壹贰貳貮叁叄柒捌玖佰仟]")
_CURRENCY = regex.compile(f"[元圆圓角]|[美欧歐港日]元|(?<=[{FINANCIAL_DIGITS}拾][拾万萬亿億])[块塊股]|(?<=角.)分")
_WORD_END = regex.compile("(?<=[大内內登着著][陆陸]|[队隊入退落]伍|[放大]肆|收拾|[人海][参參])")


def find_numerals(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each one's start and end, and whether it is in financial numerals, which the networks have hardly seen."""
    if not _CLUE.search(text):
        return
    for found in _NUMERAL.finditer(text):
        start, end = found.span()
        if found["financial"]:
            is_amount = _CURRENCY.match(text, end) and not _WORD_END.match(text, start + 1)
            if is_amount or (end - start > 1 and _ONLY_NUMERAL.search(found[0])):
                yield start, end, True
        elif not found["integer"] or "零" in found[0][1:-1]:
            yield start, end, False
