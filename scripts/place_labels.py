"""Parts Universal NER's one label for places into OntoNotes' GPE and LOC. The split is model-labelled.

GPE is what has a government: a country, province, city, county, town or village. LOC is any other
place: a mountain, a body of water, a continent, a region, a planet, a road or a building. The first
rule that fits decides:

1. A listed name is what its list says: 南极 is LOC, and 北海道 is GPE.
2. A name that ends in a word for an area, such as 景区, is LOC. One that ends in an administrative unit is GPE.
3. A name that the word lists know as a city, county or province is GPE: 上海 because of 上海市.
4. A name that ends in a word for a landform or a facility, or in a digit, is LOC.
5. Any other name is GPE, since towns and countries are the places most often named bare.
"""

from collections.abc import Iterable

from spacy_synsem.text.folding import fold


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_REGIONS = _words("""
    南极 北极 赤道 北美 南美 中美 拉美 欧 亚 非 中亚 东亚 西亚 南亚 北亚 东南亚 东北亚 欧亚 亚太 西欧 东欧 南欧
    北欧 中欧 东非 西非 北非 中东 远东 近东 东方 西方 南方 北方 东北 西北 东南 西南 华北 华南 华东 华中 华西
    江南 江北 江东 岭南 中原 关中 关东 辽东 西域 南洋 内地 西伯利亚 巴尔干 高加索 加勒比 撒哈拉 斯堪的纳维亚
    安纳托利亚 美索不达米亚 太阳 月亮 欧美 东南欧 湘西 湘南 浙东 胶东 闽南 闽北 豫东 豫南 川南 川西 苏北 苏南 陕北
    皖南 印度支那 帕米尔 南海 东海 黄海 北海 太湖 西湖 长江 黄山 庐山 泰山 长城
""")
_GOVERNED = _words("""
    港 台 京 中国大陆 北海道 京畿道 江原道 汉堡 圣彼得堡 海德堡 卢森堡 匹兹堡 约翰内斯堡 墨西哥城 釜山 旧金山 冰岛
    横滨 名古屋 神奈川 也门 所罗门 布里斯班 曼谷 仙台 广岛 福岛 鹿儿岛 福冈 静冈 河内 仁川 海地 琉球 日本北海道
""")
_UNITS = _words("国 省 州 市 县 郡 区 镇 乡 村 町 邦 府 旗 盟 街道 王朝")
_AREAS = _words("""
    地区 平原 景区 山区 园区 校区 流区 湾区 城区 市区 郊区 保护区 工业区 开发区 度假区 洋区 总统府 王府 夜市
""")
_LANDFORMS = _words("""
    山 脉 峰 岭 丘 岩 谷 峡 原 地 漠 洞 窟 林 带 陆 洲 岸 岛 屿 礁 角 滩 海 洋 湾 江 河 溪 川 湖 泊
    潭 池 泉 瀑布 流域 沟 坡 麓 错 沼 畔 板块 走廊 星 球 系 座 云 部 圈
""")
_FACILITIES = _words("""
    路 道 街 巷 径 线 綫 段 桥 站 港 口 场 码头 园 苑 邨 庄 寺 庙 观 庵 祠 宫 殿 堂 院 馆 楼 厦 阁 亭
    塔 台 门 关 城 堡 屋 厅 店 厂 所 处 室 校 学 中心 址 陵 墓 碑 坛 库 坝 渠 营 狱 居 坊 号 层 堤 隧
    渡 井 坟 斋 驿 駅 神社 陵寝 遗迹 古迹 别墅 官邸 世界
""")
_LISTED_UNITS = ("省", "市", "县", "特别行政区")
_TRANSLITERATED_TOWN = 4  # so many characters, ending in 堡, spell a foreign town more often than a fort


class PlaceLabeller:
    def __init__(self, words: Iterable[str]) -> None:
        """`words` come from word lists that hold places under their full names, such as 佛山市."""
        stems = (word.removesuffix(unit) for word in words for unit in _LISTED_UNITS if word.endswith(unit))
        self._governed = {fold(stem) for stem in stems if len(stem) > 1}

    def __call__(self, name: str) -> str:
        name = fold(name)
        if name in _REGIONS:
            return "LOC"
        if name in _GOVERNED:
            return "GPE"
        if name.endswith(_AREAS):
            return "LOC"
        if name.endswith(_UNITS):
            return "GPE"
        if self._is_governed(name) or (name.endswith("堡") and len(name) >= _TRANSLITERATED_TOWN and name[-2] != "城"):
            return "GPE"
        return "LOC" if name.endswith(_LANDFORMS + _FACILITIES) or name[-1].isdigit() else "GPE"

    def _is_governed(self, name: str) -> bool:
        """Alone, or after the country or province that it lies in: 中国上海."""
        return name in self._governed or any(
            name[cut:] in self._governed and (name[:cut].endswith(_UNITS) or name[:cut] in self._governed)
            for cut in range(2, len(name) - 1)
        )
