import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import srsly

from spacy_synsem.corpus.dictionary_file import read_dictionary
from spacy_synsem.text.dictionary import Dictionary, Entry

from .helpers import analysis, assert_one_tree_a_sentence, build, random_texts

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def nlp(shipped):
    yield shipped
    shipped.tokenizer.dictionary = Dictionary()


def words(doc):
    return [token.text for token in doc]


@pytest.mark.parametrize("disable", [[], ["synsem_tagger"]])
@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("自然语言处理", "他研究自然语言处理。", "自然语言处理"),
        ("自然语言处理", "他研究自然語言處理。", "自然語言處理"),
        ("new york", "我住在New York附近。", "New York"),
        ("3-4号线", "请乘坐3-4号线。", "3-4号线"),
        ("和服", "产品和服务都很好。", "服务"),
        ("AI", "请填写EMAIL地址。", "EMAIL"),
    ],
)
def test_a_word_is_taken_where_it_fits_and_only_there(nlp, disable, entry, text, expected):
    nlp.tokenizer.add_words([entry])
    assert expected in words(nlp(text, disable=disable))


def test_a_dropped_match_leaves_no_trace(nlp):
    before = analysis(nlp("产品和服务都很好。"))
    nlp.tokenizer.add_words(["和服"])
    assert analysis(nlp("产品和服务都很好。")) == before


def test_force_always_wins(nlp):
    nlp.tokenizer.add_words(["和服", "AI", "好！再见"], force=True)
    nlp.tokenizer.add_words(["产品和服务"])
    doc = nlp("产品和服务的EMAIL很好！再见。")
    assert {"和服", "EM", "AI", "好！再见"} <= set(words(doc)) and len(list(doc.sents)) == 1


def test_tags_are_kept_and_an_unknown_one_is_reported_once():
    nlp = spacy.load("zh_synsem")
    with pytest.warns(UserWarning, match="itself: nz$"):
        nlp.tokenizer.add_words([("喜欢", "PROPN"), ("音乐", "JJ"), ("我们都", "nz")])
    nlp.tokenizer.add_words([("另一个", "nz")])
    doc = nlp("我们都喜欢音乐。")
    assert (doc[0].text, doc[1].pos_, doc[2].tag_) == ("我们都", "PROPN", "JJ")


def test_entries_can_be_removed_in_either_script(nlp):
    before = words(nlp("他研究自然语言处理。"))
    nlp.tokenizer.add_words(["自然语言处理"])
    assert words(nlp("他研究自然语言处理。")) != before
    nlp.tokenizer.remove_words(["自然語言處理", "从未加入"])
    assert words(nlp("他研究自然语言处理。")) == before


@pytest.mark.parametrize(
    "pair",
    [
        *(
            "计划生育委员会 計畫生育委員會",
            "项链 項鍊",
            "反复试验 反覆試驗",
            "凭借口才 憑藉口才",
            "了解 瞭解",
            "乾隆 乾隆",
        ),
        *("答复计划 答覆計畫", "身份证 身分證", "账号 帳號", "卫生巾 衞生巾", "屋檐 屋簷", "头发 頭髮", "车辆 ⻋輛"),
    ],
)
def test_an_entry_matches_its_spelling_in_the_other_script(pair):
    for entry, text in (pair.split(), pair.split()[::-1]):
        dictionary = Dictionary()
        dictionary.add([Entry(entry)])
        assert dictionary.find(f"这{text}吗") == [(len(text), (len(text), "", False))]
        dictionary.remove([text])
        assert not dictionary and not dictionary.find(entry)


def test_words_that_only_sound_alike_stay_apart():
    dictionary = Dictionary()
    dictionary.add([Entry("划船"), Entry("锻炼")])
    assert not dictionary.find("画船，锻链")


def test_a_dictionary_saved_in_format_1_still_matches(nlp):
    saved = [("计画生育委员会", "", False), ("珍珠项链", "NN", True)]  # as the networks fold them
    nlp.tokenizer.from_bytes(srsly.msgpack_dumps({"format": 1, "dictionary": saved}))
    assert {"計畫生育委員會", "珍珠項鍊"} <= set(words(nlp("計畫生育委員會買了珍珠項鍊。")))


def test_any_changes_give_what_brute_force_finds(monkeypatch):
    monkeypatch.setattr("spacy_synsem.text.dictionary._MOST_CHANGES", 5)
    chance, dictionary, expected = random.Random(0), Dictionary(), {}
    for step in range(600):
        word, text = ("".join(chance.choices("甲乙丙", k=size)) for size in (chance.randint(1, 4), 12))
        if chance.random() < 0.6:
            dictionary.add([Entry(word, str(step))])
            expected[word] = str(step)
        else:
            dictionary.remove([word])
            expected.pop(word, None)
        assert sorted(dictionary) == sorted(Entry(*item) for item in expected.items())
        assert len(dictionary) == len(expected)
        assert sorted(dictionary.find(text)) == sorted(
            (start + len(word) - 1, (len(word), tag, False))
            for word, tag in expected.items()
            for start in range(len(text))
            if text.startswith(word, start)
        )


def test_other_threads_see_each_change_whole(monkeypatch):
    monkeypatch.setattr("spacy_synsem.text.dictionary._MOST_CHANGES", 5)
    dictionary, interval = Dictionary(), sys.getswitchinterval()

    def write(prefix):
        for number in range(500):
            dictionary.add([Entry("甲"), Entry(f"{prefix}{number}"), Entry("乙")])
            dictionary.remove(["乙", "甲"])

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor() as pool:
            writers = [pool.submit(write, prefix) for prefix in "ab"]
            readers = [pool.submit(lambda: {len(dictionary.find("甲乙")) for _ in range(3000)}) for _ in range(2)]
    finally:
        sys.setswitchinterval(interval)
    assert [writer.result() for writer in writers] == [None, None] and len(dictionary) == 1000
    assert all(reader.result() <= {0, 2} for reader in readers)


def test_a_bare_string_is_refused(nlp):
    with pytest.raises(TypeError, match="list of words"):
        nlp.tokenizer.add_words("降噪耳机")


def test_is_saved_with_the_pipeline_and_reaches_workers(nlp, tmp_path):
    nlp.tokenizer.add_words([("喜欢音乐", "NN")], force=True)
    nlp.to_disk(tmp_path)
    from_bytes = spacy.load("zh_synsem").from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert list(copy.tokenizer.dictionary) == [Entry("喜欢音乐", "NN", True)]
    assert [words(doc) for doc in nlp.pipe(["我喜欢音乐"] * 2, n_process=2)] == [["我", "喜欢音乐"]] * 2


@pytest.mark.parametrize("force", [False, True])
def test_random_entries_keep_the_text_and_the_trees(force):
    nlp, chance, texts = build(), random.Random(0), random_texts(200)
    entries = [text[at : at + chance.randint(1, 4)] for text in texts if text and (at := chance.randrange(len(text)))]
    nlp.tokenizer.add_words([entry for entry in entries if entry.split() == [entry]], force=force)
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert doc.text == text
        assert_one_tree_a_sentence(doc)


def test_reads_jiebas_and_pkusegs_files(tmp_path):
    lines = {
        "云计算 5": ("云计算", ""),
        "创新办 3 i": ("创新办", "i"),
        "凯特琳 nz": ("凯特琳", "nz"),
        "台中  ": ("台中", ""),
        "Edu Trust认证 2000": ("Edu Trust认证", ""),
        "machine learning": ("machine learning", ""),
        "Smart Band NOUN": ("Smart Band", "NOUN"),
        "北京大学\tnt": ("北京大学", "nt"),
        "iPhone 15\t": ("iPhone 15", ""),
        "2046": ("2046", ""),
    }
    (tmp_path / "a.txt").write_bytes("\r\n".join([*lines, "", "删掉 0"]).encode("utf-16"))
    with pytest.warns(UserWarning, match="frequency 0"):
        assert list(read_dictionary(tmp_path / "a.txt", {"NOUN"})) == list(lines.values())


def test_a_bad_line_adds_nothing(nlp, tmp_path):
    (tmp_path / "a.txt").write_text("好词\n词\t1\tn\t多\n", encoding="utf-8")
    with pytest.raises(ValueError, match=r"a\.txt, line 2"):
        nlp.tokenizer.load_words(tmp_path / "a.txt")
    assert not nlp.tokenizer.dictionary
