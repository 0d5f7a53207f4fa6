"""The table of data files, fetching them, and joining the entities to the treebank."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from scripts.add_entities import add_entities, read_universal_ner
from scripts.assets import credit_table, read_assets
from scripts.fetch_assets import fetch
from scripts.place_labels import PlaceLabeller
from scripts.raw_text import RAW_SOURCES
from scripts.word_lists import Entry, read_word_list

label_place = PlaceLabeller(["上海市", "佛山市", "黄山市", "台湾省", "平原县", "成都市", "香港特别行政区", "城市"])


def test_every_file_has_a_place_of_its_own_and_every_raw_source_a_reader():
    assets = read_assets()
    assert len({(asset.kind, asset.name) for asset in assets}) == len(assets)
    assert {asset.source for asset in read_assets(["raw"])} == RAW_SOURCES.keys()


def test_the_credits_have_a_row_for_each_source():
    assert credit_table(["lists"]).splitlines()[2:] == [
        "| Word list | [jieba's dictionary](https://github.com/fxsjy/jieba) | MIT |",
        "| Word lists | [THUOCL (THUNLP)](https://github.com/thunlp/THUOCL) | MIT |",
    ]


@pytest.fixture(params=["folder", "server"])
def source(request, tmp_path):
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror" / "刑法 #1.md").write_bytes(b"text")
    if request.param == "folder":
        yield str(tmp_path / "mirror")
        return
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_file_is_kept_only_if_its_checksum_is_right(source, tmp_path):
    asset = read_assets(["raw"])[0]._replace(name="a.md", path="刑法 #1.md")
    with pytest.raises(SystemExit, match="its MD5 is not"):
        fetch(asset, source, tmp_path)
    with pytest.raises(SystemExit, match="could not be fetched"):
        fetch(asset._replace(path="gone.md"), source, tmp_path)
    assert not any((tmp_path / "raw").iterdir())
    (tmp_path / "raw" / "a.md").write_bytes(b"te")
    fetch(asset._replace(md5=hashlib.md5(b"text").hexdigest()), source, tmp_path)
    assert (tmp_path / "raw" / "a.md").read_bytes() == b"text"


def test_word_lists_may_end_lines_with_carriage_returns(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeff北京\t12\r佛山\r\n\n跑 3 v\n".encode())
    assert list(read_word_list(tmp_path / "a.txt")) == [
        Entry("北京", 12, ""),
        Entry("佛山", 1, ""),
        Entry("跑", 3, "v"),
    ]


def test_places_with_a_government_are_gpe_and_others_loc():
    governed = ["廣東省", "巴黎", "上海", "中國上海", "佛山", "台灣", "香港", "北海道", "海淀区", "奥格斯堡"]
    others = ["西湖", "黃山", "欧洲", "東南亞", "太平洋", "成都平原", "东北地区", "北京站", "火星", "小行星977", "城"]
    assert [place for place in governed if label_place(place) != "GPE"] == []
    assert [place for place in others if label_place(place) != "LOC"] == []


def test_entities_are_joined_by_order_across_scripts(tmp_path):
    words = ["艾瑪", "·", "霍夫曼", "從", "廣東", "省", "到", "東", "站", "（", "Est", "）"]
    tags = ["B-PER", "I-PER", "I-PER", "O", "B-LOC", "I-LOC", "O", "B-LOC", "I-LOC", "O", "B-LOC", "O"]
    rows = "".join(f"{n}\t{word}\t{tag}\t-\t-\n" for n, (word, tag) in enumerate(zip(words, tags, strict=True), 1))
    (tmp_path / "a.iob2").write_text(f"# sent_id = 9\n{rows}\n1\t好\tO\t-\t-\n\n", encoding="utf-8")
    sentences = read_universal_ner(tmp_path / "a.iob2")
    simplified = ["艾玛", "·", "霍夫曼", "从", "广东", "省", "到", "东", "站", "（", "Est", "）"]
    docs = [Doc(Vocab(), words=own, spaces=[False] * len(own)) for own in (simplified, ["好"])]
    add_entities(docs, sentences, label_place)
    found = [(entity.text, entity.label_) for entity in docs[0].ents]
    assert found == [("艾玛·霍夫曼", "PERSON"), ("广东省", "GPE"), ("东站", "LOC"), ("Est", "LOC")]
    assert docs[1][0].ent_iob_ == "O"
    with pytest.raises(ValueError, match="Sentence 1 has other words"):
        add_entities(docs[::-1], sentences, label_place)
    with pytest.raises(ValueError, match="has 1 sentences"):
        add_entities(docs[:1], sentences, label_place)
