import pytest

from spacy_synsem.corpus.dictionary_file import read_dictionary
from spacy_synsem.corpus.files import InputError, InputWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "words").write_text(text, encoding="utf-8")
        return list(read_dictionary(tmp_path / "words", {"BRAND"}))

    return run


@pytest.mark.parametrize(
    ("line", "word", "tag"),
    [
        ("量子退火机 8.25", "量子退火机", ""),
        ("量子退火机 1.2e-5 n", "量子退火机", "n"),
        ("量子退火机\t1,024", "量子退火机", ""),
        ("量子退火机\t3?", "量子退火机", ""),
        ("攻城狮 nz 1024", "攻城狮", "nz"),
        ("希望 n 5 v 80 vn 9", "希望", "v"),
        ("攻城狮\tuserDefine\t1000", "攻城狮", "userDefine"),
        ("New York ns 12", "New York", "ns"),
        ("石墨烯 company", "石墨烯", "company"),
        ("石墨烯 3 Material", "石墨烯", "Material"),
        ("iPhone nz", "iPhone", "nz"),
        ("iPhone 15 3 nz", "iPhone 15", "nz"),
        ("小米 BRAND", "小米", "BRAND"),
        ("北京\u3000LOC", "北京", "LOC"),
        ("'a'li'ba'ba 阿里巴巴", "阿里巴巴", ""),
        ("a'li'ba'ba 阿里巴巴 12", "阿里巴巴", ""),
        ("阿里巴巴 a|li|ba|ba 1", "阿里巴巴", ""),
        ("阿里巴巴\ta li ba ba\t100", "阿里巴巴", ""),
        ("rock'n'roll 5", "rock'n'roll", ""),
        ("石墨烯,100,n", "石墨烯", "n"),
        ('"石墨烯";100;', "石墨烯", ""),
        ('"石墨烯"\t"100"\t"n"', "石墨烯", "n"),
        ('"石墨烯"', "石墨烯", ""),
        ("石墨烯/nz", "石墨烯", "nz"),
        ("TCP/IP", "TCP/IP", ""),
        ("1,000", "1,000", ""),
        ("#话题#", "#话题#", ""),
        ("苹果 iphone\t", "苹果 iphone", ""),
    ],
)
def test_a_line_gives_its_word_and_tag(read, line, word, tag):
    assert read(line) == [(word, tag)]


def test_the_other_lines_settle_what_follows_a_latin_word(read):
    entries = read("word freq tag\n# 注释\n\n石墨烯 company\nApple company\ndeep learning\n模型 2.5\nBERT 8.25\n")
    assert entries == [("石墨烯", "company"), ("Apple", "company"), ("deep learning", ""), ("模型", ""), ("BERT", "")]


@pytest.mark.parametrize("line", ["北京 地名", "12 北京", "小米 SU7", "Web 2.0", "番茄,西红柿", "春天/SEASON"])
def test_a_doubtful_line_is_one_word_and_is_named(read, line):
    with pytest.warns(InputWarning, match=f"words, line 2: '{line}' was read as one word"):
        assert read(f"好词\n{line}")[1] == (line, "")


def test_words_with_frequency_0_are_counted(read):
    with pytest.warns(InputWarning, match=r"frequency 0 are skipped.* 2 here, the first on line 2\. To keep them"):
        assert read("信鸽\t9\n黄蜂\t0\n水母 0 n\n") == [("信鸽", "")]


def test_further_columns_are_refused(read):
    with pytest.raises(InputError, match="line 1: expected a word, then a frequency or tags"):
        read("词\tn\tv\n")
