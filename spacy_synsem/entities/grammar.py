"""The grammar of numbers, dates and times, with OntoNotes' labels. It reads folded text without spaces.

It is written over characters because GSD cuts these phrases in many ways: 周六 or 周/六, 美元 or 美/元.
It uses `re`, which compiles it three times as fast as `regex` does.
"""

import re

NUMBER_LABELS = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "ORDINAL", "CARDINAL")


def _any(words: str) -> str:
    return f"(?:{'|'.join(sorted(words.split(), key=len, reverse=True))})"


# Numbers
_DIGIT = "[一二两三四五六七八九壹贰叁参肆伍陆柒捌玖]"
_DIGIT_OR_ZERO = "[零〇○一二三四五六七八九壹贰叁参肆伍陆柒捌玖]"
_POWER = "[十百千万亿拾佰仟]"
_ARABIC = r"[0-9]{1,20}(?:，[0-9]{3}){0,6}(?:\.[0-9]{1,20})?"
_INTEGER = (
    rf"(?:(?:{_DIGIT}{{1,2}}|好?几|[数上近]){_POWER}|[十拾廿卅百千万])"  # 三五百 is "three to five hundred"
    rf"(?:[零多余]?(?:{_DIGIT}{{1,2}}|几)?{_POWER}){{0,15}}(?:零?{_DIGIT}{{1,2}}|几)?"
)
_DECIMALS = rf"点{_DIGIT_OR_ZERO}{{1,12}}(?![十刻]|{_DIGIT_OR_ZERO}|分(?!贝))"
_EXACT = (
    rf"(?:{_ARABIC}(?:[多余]?{_POWER}{{1,3}}(?:[0-9]{{1,4}}{_POWER}{{0,2}})?)?"
    rf"|(?:{_INTEGER}|{_DIGIT_OR_ZERO}{{2,20}}|一两|两三|{_DIGIT}|零)(?:{_DECIMALS}{_POWER}{{0,2}})?)"
)
_TO = "[-~至到]"
_NUMBER = rf"(?:{_EXACT}(?:{_TO}{_EXACT})?[多余]?)"
_AMOUNT = rf"(?:{_NUMBER}|好?几|[数半])"  # the vague ones count only before a unit
_SMALL = "(?:[0-3]?[0-9]|(?:[二三]?十|廿)[一二三四五六七八九]?|[一二三四五六七八九])"  # up to 39

# Dates
_PART = _any("初 末 底 中 初期 中期 末期 早期 晚期 后期 前期 中叶 上半叶 下半叶")
_SEASON = "[春夏秋冬][季天]"
_ERA = _any(
    "公元前 公元 西元前 西元 民国 康熙 雍正 乾隆 嘉庆 道光 咸丰 同治 光绪 宣统 洪武 永乐 嘉靖 万历 崇祯 明治 昭和"
)
_FESTIVAL = _any("元旦 春节 除夕 元宵节 清明节 劳动节 端午节 中秋节 国庆节 重阳节 感恩节 圣诞节")
_YEAR = (
    rf"(?:(?:{_ERA}(?:元|{_EXACT})|(?:[0-9]{{4}}{_TO})?[0-9]{{4}}|{_DIGIT_OR_ZERO}{{4}}|[0-9]{{2,3}}(?=年{_SMALL}月))"
    r"(?:年度?|[财学]年)|[今去明前后本当同次翌]年度?|[上下本]一?个?(?:年度|财年))"
)
_QUARTER = "(?:第?[一二三四1-4]季度|[上下本]一?个?季度|[上下]半年)"
_MONTH = rf"(?:(?:农历)?(?:(?:{_SMALL}{_TO})?{_SMALL}|[正腊元])月份?|(?:[本当同次上下]|[上下这]个)月)"
_WEEKDAY = "(?:(?:[上下本这每]个?)?(?:(?:周|星期|礼拜)[一二三四五六日天](?<!每周.(?=天))|周末))"
_NEAR_DAY = "(?:[今昨明前当][天日]|后天|大[前后]天|[次翌同]日)"
_IN_MONTH = rf"(?:(?:{_SMALL}[日号]?{_TO})?{_SMALL}[日号]|初{_SMALL}|[上中下]旬|月?{_PART}|(?<=[正腊]月){_SMALL})"
_CENTURY = rf"(?:公元前?)?(?:{_SMALL}|[上本下]一?个?|[新中])世纪"
_DECADE = "(?:[0-9]{2}|[0-9]{4}|[一二三四五六七八九]{1,2}十|[一二三四五六七八九][零〇])年代"
_DIGIT_DATE = "[12][0-9]{3}[-/.](?:1[0-2]|0?[1-9])[-/.][0-3]?[0-9]|[0-3]?[0-9]/[0-3]?[0-9]/[12][0-9]{3}"
_CALENDAR = (
    rf"{_DIGIT_DATE}|(?:{_CENTURY}(?:的?{_DECADE})?|{_DECADE}){_PART}?|{_YEAR}?{_MONTH}{_IN_MONTH}?{_WEEKDAY}?"
    rf"|{_YEAR}(?:{_QUARTER}|{_SEASON}|{_FESTIVAL}|年?{_PART}|[春夏秋冬]|同期)?"
    rf"|{_QUARTER}|{_SMALL}日|{_WEEKDAY}|{_NEAR_DAY}|{_SEASON}|{_FESTIVAL}|[年月][初末底]"
    r"|[上下本这]一?个?(?:周|星期|礼拜)初?|近年来?|日前"
)
_LONG_UNIT = (
    "(?:(?:个[多半]?)?(?:星期|礼拜)|个[多半]?(?:月|世纪|季度|工作日|年头)|周[年岁]|整?[年天周](?!级)[多半]?|[岁日])"
)
_WHICH = _any("过去 过去的 未来 未来的 今后 最近 最后 前 近 第")
_DURATION = rf"{_WHICH}?{_AMOUNT}{_LONG_UNIT}(?:零?{_SMALL}(?:个月|天))?[前后间]?"

# Times
_DAY_PART = _any("凌晨 清晨 早晨 早上 早间 上午 中午 午后 下午 傍晚 黄昏 晚上 晚间 夜间 夜里 深夜 半夜 午夜")
_NIGHT = "(?:[今昨明前当](?:[晚夜]|天晚上|天夜里)|[今明][早晨])"
_MINUTES = "(?:[0-5]?[0-9]|[二三四五]?十[一二三四五六七八九]?|零?[一二三四五六七八九])"
_HOUR = "(?:2[0-4]|[01]?[0-9]|二?十[一二三四五六七八九]?|[一两三四五六七八]?[零一二两三四五六七八九])[点时]"
_PAST_HOUR = rf"(?:{_MINUTES}分(?!钟)(?:{_MINUTES}秒)?|[一三]刻|多?钟|[半整多许]|[0-5][0-9]|[二三四五]十五?)"
_DIGIT_CLOCK = "(?:2[0-4]|[01]?[0-9])：[0-5][0-9](?:：[0-5][0-9])?(?:[ap]m)?"
_CLOCK = rf"(?:{_DIGIT_CLOCK}|{_HOUR}{_PAST_HOUR}?)"
_CLOCKS = rf"(?:(?:{_SMALL}{_TO})?{_CLOCK}(?:{_TO}{_CLOCK})?(?:左右)?)"
_DAY = rf"(?:{_WEEKDAY}|{_SMALL}日|第{_SMALL}天)"
_SHORT_UNIT = "(?:(?:个[多半]?)?(?:小时|钟头)|分钟|刻钟|秒钟?|毫秒|微秒|整?夜)"
_TIME = (
    rf"(?:{_DAY}?{_DAY_PART}|{_DAY}[晚夜]|{_NIGHT}|[早晚](?={_CLOCK})){_CLOCKS}?"
    rf"|(?={_DIGIT_CLOCK}|{_HOUR}(?:{_PAST_HOUR}|{_TO}{_CLOCK}|左右)){_CLOCKS}"
    rf"|(?:最后|第)?(?:{_AMOUNT}{_SHORT_UNIT}|{_MINUTES}分(?={_MINUTES}秒))(?:{_MINUTES}(?:分钟?|秒)){{0,2}}[前后]?"
)

# Measures
_CURRENCY_NAME = _any("人民币 新台币 台币 港币 美金")
_CURRENCY = _any(
    "元 圆 块钱 美元 美分 欧元 英镑 镑 便士 日元 日圆 港元 韩元 澳元 加元 新元 卢布 卢比 法郎 瑞士法郎 马克 比索 泰铢 "
    "里拉 克朗 角钱 毛钱 分钱 usd rmb cny eur"
)
_FIGURE = rf"(?:{_DIGIT}|[0-9])"
_CHANGE = rf"(?:零?{_FIGURE}(?:[角毛](?:{_FIGURE}分?)?|分)钱?)"
_MONEY = (
    rf"(?:(?:us|hk|nt)?[$¥€£₩]|rmb|usd){_NUMBER}元?|{_FIGURE}[角毛]{_FIGURE}分?"
    rf"|{_CURRENCY_NAME}?{_AMOUNT}(?:{_CURRENCY}{_CHANGE}?整?{_CURRENCY_NAME}?|{_CURRENCY_NAME}"
    rf"|块{_CHANGE}|块{_FIGURE}(?!{_FIGURE}|{_POWER}))"
)
_PERCENT = rf"-?{_NUMBER}[%‰](?:{_TO}{_ARABIC}[%‰])?|[百千]分之(?:{_NUMBER}|几)|{_AMOUNT}个百分点|百分百"
_LENGTH = "公里 千米 米 分米 厘米 毫米 微米 纳米 公尺 公分 英里 英尺 英寸 海里 km m cm mm"
_UNIT = _any(
    f"{_LENGTH} 里 尺 寸 码 光年 平米 平方 立方 公顷 亩 英亩 "
    "坪 ㎡ m2 吨 吨级 公吨 公斤 千克 克 毫克 微克 斤 磅 盎司 克拉 "
    "升 公升 毫升 加仑 度 摄氏度 华氏度 ℃ ℉ °c °f ° 瓦 千瓦 兆瓦 千瓦时 伏 伏特 千伏 安培 毫安 赫兹 分贝 马力 "
    "卡路里 千卡 大卡 焦耳 kg g mg ml l kw kwh hz khz mhz ghz kb mb gb tb mph km/h m/s mmol/l"
)
_HEIGHT = "[一两12]米[一二三四五六七八九1-9][零一二三四五六七八九0-9]?(?![0-9十百千万])"
_QUANTITY = (
    rf"{_HEIGHT}|(?:-|零下|摄氏|华氏)?{_AMOUNT}(?:[平立]方{_any(_LENGTH)}|{_UNIT})(?:[/每](?:小时|秒))?|[0-9]\.[0-9]级"
)
_CARDINAL = (
    rf"{_EXACT}(?:分之|[/：比]){_EXACT}|一半|半数|成千上万|成百上千|[一二两三四五六七八九]{{1,2}}成[多半]?|{_NUMBER}"
)

# The first branch that fits wins. An `hour` or a `piece` may also count the noun after it: 三点建议, 两块石头.
_BRANCHES = {
    "TIME": _TIME,
    "MONEY": _MONEY,
    "PERCENT": _PERCENT,
    "QUANTITY": _QUANTITY,
    "DATE": f"{_CALENDAR}|{_DURATION}",
    "ORDINAL": f"第{_EXACT}|首[次届度]",
    "hour": f"{_HOUR}(?!{_DIGIT_OR_ZERO})",
    "piece": f"{_AMOUNT}块",
    "CARDINAL": _CARDINAL,
}
ENTITY = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _BRANCHES.items()))
NUMBER = re.compile(f"(?P<CARDINAL>{_NUMBER})")
# These are no numbers, whatever the tagger makes of them. A longer phrase that starts with one can be: 十分钟.
IDIOM = re.compile(
    _any(
        "十分 万一 万万 万岁 万分 千万[不别要记得] 千万小心 千万注意 千万当心 千千万万 一一 一时 一度 一块 一点 "
        "一点一[点滴] 一五一十 一年四季 一天到晚 一年到头 三三两两 七七八八 四[处周面] 四面八方"
    )
)
# All that a phrase can start with, so that the grammar has to run at few words. A test keeps this true.
FIRST_CHARACTERS = (
    "$-0123456789hnru£¥₩€○〇一七万三上下两中九乾二五人今伍傍元光八公六农冬凌几前劳十千卅午半华"
    "去叁参台同后周咸嘉四国圣壹夏夜大好宣崇年康廿当感拾捌摄数新日早明星春昨昭晚最月未本柒次成正每民永洪深清港玖百礼秋"
    "端第美翌肆腊西贰过近这道重陆除雍零首黄"
)
