import gzip
import random

import numpy as np
import pytest
from spacy.vocab import Vocab

from spacy_synsem.cli.main import main
from spacy_synsem.corpus.docbin import read_docs
from spacy_synsem.corpus.files import InputWarning
from spacy_synsem.corpus.readers import read_corpus
from spacy_synsem.corpus.splits import PARTS, SPLITS, file_numbers
from spacy_synsem.knowledge.stored import KEY
from spacy_synsem.search.projective import projectivize

from .helpers import TEXTS, TOY, analysis, assert_one_tree_a_sentence, gold_analyses

FORMATS = ("conllu", "conllx", "ctb", "pku", "word_tag", "sighan", "iob2", "bmes")
SAMPLES = {name: TOY.with_suffix(f".{name}").read_text(encoding="utf-8") for name in FORMATS}


@pytest.fixture
def read(tmp_path):
    def run(content, format, name="corpus", encoding=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus([tmp_path / name], Vocab(), format, encoding)

    return run


def shown(doc, *names):
    return " ".join("/".join(str(getattr(token, name)) for name in ("text", *names)) for token in doc)


def test_pku_drops_line_ids_and_the_brackets_of_compounds(read):
    docs = read(SAMPLES["pku"], "pku")
    assert [shown(doc, "tag_") for doc in docs] == [
        "我/r 喜欢/v 音乐/n 。/w 火车/n 到/v 了/y 。/w",
        "她/r 在/p 城南/s 儿童/n 图书馆/n 看/v 书/n 。/w",
        "[/w １/２/m ]/w //w 为/p 省/n 音乐/n 学院/n 附中/j",
    ]
    assert docs[0].text == "我喜欢音乐。火车到了。" and not docs[0].has_annotation("SENT_START")


def test_word_tag_and_sighan(read):
    assert shown(read(SAMPLES["word_tag"], "word_tag")[1], "tag_") == "New/NR York/NR 的/DEG my_file/NN _/PU"
    assert [doc.text for doc in read(SAMPLES["sighan"], "sighan")] == ["我喜欢音乐。", "她住在New York。"]


def test_conllx_has_no_spaces_and_may_have_two_roots(read):
    first, second = read(SAMPLES["conllx"], "conllx")
    assert first.text == "我喜欢音乐。"
    assert (
        shown(first, "pos_", "tag_", "head", "dep_")
        == "我//PN/喜欢/SUB 喜欢//VV/喜欢/ROOT 音乐//NN/喜欢/OBJ 。//PU/喜欢/P"
    )
    assert shown(second, "tag_", "head", "dep_") == "好/V/好/ROOT 走/V/好/dep"
    assert [analysis(doc) for doc in read(SAMPLES["conllu"], "conllx")] == gold_analyses()


def test_conllu_that_marks_no_spacing_does_not_give_its_words_away(read):
    assert [doc.text for doc in read(SAMPLES["conllu"].replace("SpaceAfter=No", "_"), "conllu")] == TEXTS
    spaced = "# text = 好 吧\n1\t好" + "\t_" * 8 + "\n2\t吧" + "\t_" * 8
    assert read(spaced, "conllu")[0].text == "好 吧"


def test_ctb_loses_its_markup_and_empty_elements_and_gains_heads(read):
    docs = read(SAMPLES["ctb"], "ctb")
    assert [shown(doc, "tag_", "head", "dep_") for doc in docs] == [
        "火车/NN/到/nsubj 到/VV/到/ROOT 了/AS/到/aux",
        "她/PN/看/nsubj 在/P/看/nmod:prep 图书馆/NN/里/lobj 里/LC/在/pobj 看/VV/看/ROOT 老师/NN/买/nsubj 买/VV/书/acl "
        "的/DEC/买/mark 书/NN/看/dobj 。/PU/看/punct",
        "京/NR/好/nsubj </PU/好/punct 好/VA/好/ROOT (/PU/好/punct >/PU/好/punct",
    ]
    assert shown(docs[0], "pos_") == "火车/NOUN 到/VERB 了/PART"
    labels = [(docs[1].text[start:end], label) for start, end, label in docs[1].user_data[KEY]["constituents"]]
    assert labels[:5] == [("她", "NP"), ("在", "PP"), ("图书馆", "NP"), ("里", "LCP"), ("看", "VP")]


def test_peoples_daily_has_stray_marks(read):
    (doc,) = read("近年来/l/% 增长/v/v ５０%/m %/q [中央/n/% 电视台/n]nt/%", "pku")
    assert shown(doc, "tag_") == "近年来/l 增长/v ５０%/m %/q 中央/n 电视台/n"


@pytest.mark.parametrize(
    ("format", "first", "second"),
    [
        ("ctb", "( (IP (NP (-NONE-1 *pro*)) (NN 书) (PU <p>)))", "( (NP (PU <) (NN 笔) (PU >)) )"),
        ("sighan", "书 <红楼梦>", "< 笔 >"),
        ("word_tag", "书_NN <p>_PU", "<_PU 笔_NN >_PU"),
    ],
)
def test_the_treebanks_markup_is_no_text(read, format, first, second):
    content = (
        "<DOC>\n<DOCID> XIN.0001 </DOCID>\n<DATE/TIME> 01/02/1998 </DATE/TIME>\n<AUTHOR>某人 (记者)</AUTHOR>\n"
        "<PREAMBLE>\n(新华社 北京)\n第二行\n</PREAMBLE>\n<TEXT>\n<TURN>\n"
        f'<S ID=1>\n{first}\n</S>\n<seg id="2">{second}</seg>\n<su id=p1su3>\n<UNHEARD>\n</TEXT>\n</DOC>\n'
    )
    assert [doc.text for doc in read(content, format)] == ["书<红楼梦>" if format == "sighan" else "书<p>", "<笔>"]


def test_a_file_of_words_may_hold_tags(read):
    assert [doc.text for doc in read("<br>\n用 <p> 分段", "sighan")] == ["<br>", "用<p>分段"]


@pytest.mark.parametrize("layout", ["<S ID=1>\n( {} )\n</S>\n", "( {} )\n", "(ROOT\n {})\n", "{}\n"])
@pytest.mark.parametrize(
    "broken",
    [
        "(IP (NP (NN 坏)\n   (VP (VV 了)))",
        "(IP (NP (NN 坏))))\n   (VP (VV 了)))",
        "(IP (NP (NR )) (VP (VV 了)))",
        "(CP (ROOT CP (IP (VV 坏))))",
        "(IP (NN 坏 了))",
        "(IP (NN \udcff) (VV 了))",
        "(IP (NN a)\n" + "a" * 1_000_001 + "\n (VV 了))",
    ],
    ids=["left open", "closed early", "no word", "stray label", "no tag", "bad byte", "long line"],
)
def test_a_broken_tree_is_skipped_whole_with_its_place(read, layout, broken):
    content = "".join(map(layout.format, ["(NP (NN 前))", broken, "(NP (NN 后))"]))
    with pytest.warns(InputWarning) as notes:
        docs = read(content.encode(errors="surrogateescape"), "ctb")
    assert [doc.text for doc in docs] == ["前", "后"]
    assert "corpus, line" in str(notes[0].message) and str(notes[1].message) == "Skipped 1 of 3 trees."


def test_a_wrong_encoding_is_not_taken_for_broken_trees(read):
    with pytest.raises(ValueError, match=r"line 2: byte .* --encoding. In all, 20 of 21"):
        read(("(NP (CD 1))\n" + "(NP (NN 书))\n" * 20).encode("gbk"), "ctb")


@pytest.mark.parametrize(
    ("names", "codec", "text"),
    [
        ("cp936 CP936 ms936 windows-936 gbk GB2312 x-gbk", "gb18030", "朱镕基·䶮𠮷€"),
        ("cp950 big5 Big5 windows-950 cn-big5", "cp950", "比爾‧蓋茲～碁€"),
        ("big5-hkscs big5hkscs", "big5hkscs", "佢哋"),
        ("utf_8 utf-8-sig", "utf-8", "好"),
    ],
)
def test_encodings_by_their_usual_names(read, names, codec, text):
    assert {read(text.encode(codec), "sighan", encoding=name)[0].text for name in names.split()} == {text}


def test_an_unknown_encoding_is_named(read):
    with pytest.raises(LookupError, match="'hex' is unknown"):
        read("好", "sighan", encoding="hex")


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("iob2", SAMPLES["iob2"]),
        ("bio", "-DOCSTART- -X- O O\n\n王明 NR B-NP I-PER\n在 P O O\n武汉 NR O I-LOC\n市 NN O I-LOC\n# PU O O"),
        ("bioes", "王明\tS-PER\n在\tO\n武汉\tB-LOC\n市\tE-LOC\n#\tO\n"),
    ],
)
def test_entities_by_word(read, format, content):
    doc = read(content, format)[0]
    assert shown(doc, "ent_iob_", "ent_type_") == "王明/B/PERSON 在/O/ 武汉/B/LOC 市/I/LOC #/O/"
    assert doc.text == "王明在武汉市#" and not doc.user_data


@pytest.mark.parametrize(
    "content",
    [
        SAMPLES["bmes"],
        "王 B_PER\n明 I_PER\n京 B_GPE.NAM\n沪 B_GPE.NAM\n  o\n3 B_量\n0 I_量\n个 I_量",
        "王0\tB-PER\n明1\tI-PER\n京0\tB-GPE.NAM\n沪0\tB-GPE.NAM\n\tO\n30\tB-量\n01\tI-量\n个0\tI-量",
        "王 B-PER\n明 L-PER\n京 U-GPE.NAM\n沪 U-GPE.NAM\n\tO\n30 B-量\n个 L-量",
    ],
    ids=["BMES", "underscores", "Weibo", "whole numbers"],
)
def test_entities_by_character_say_nothing_about_words(read, content):
    doc = read(content, "conllu", name="known by its suffix.bmes")[0]
    assert [token.text for token in doc] == list("王明京沪 30个") and doc.user_data == {"synsem.unsegmented": True}
    expected = [("王明", "PERSON"), ("京", "GPE.NAM"), ("沪", "GPE.NAM"), ("30个", "量")]
    assert [(entity.text, entity.label_) for entity in doc.ents] == expected
    assert doc.has_annotation("ENT_IOB", require_complete=True)


def test_universal_ner_keeps_its_spacing_and_conversion_keeps_what_is_unannotated(tmp_path):
    files = [str(TOY.with_suffix(suffix)) for suffix in (".iob2", ".bmes", ".conllu")]
    assert main(["convert", *files, "-o", str(tmp_path / "a.spacy")]) == 0
    docs = list(read_docs(tmp_path / "a.spacy", Vocab()))
    assert docs[1].text == "她去了 New York 。" and docs[1].ents[0].text == "New York"
    assert [{token.ent_iob_ for token in doc} for doc in docs[3:5]] == [{"O"}, {""}]
    assert [bool(doc.user_data) for doc in docs[:5]] == [False, False, True, True, False]


def test_any_bracketing_gives_one_projective_tree(read):
    chance, labels = random.Random(0), "IP VP NP-SBJ PP DP PRN CP XX PU VV NN M P"

    def tree(depth):
        inside = " ".join(tree(depth - 1) for _ in range(chance.randint(1, 3))) if depth > chance.random() * 4 else "书"
        return f"({chance.choice(labels.split())} {inside})"

    trees = [tree(5) for _ in range(100)]
    for text, doc in zip(trees, read("\n".join(trees), "ctb"), strict=True):
        assert len(doc) == text.count("书") and len(list(doc.sents)) == 1
        for token in doc:
            token.lemma = token.orth
        assert_one_tree_a_sentence(doc)
        heads = [token.head.i for token in doc]
        assert projectivize(np.array(heads), np.array([0, len(doc)])).tolist() == heads


@pytest.mark.parametrize("format", FORMATS)
def test_files_as_people_save_them(read, format):
    clean = SAMPLES[format]
    expected = [analysis(doc) for doc in read(clean, format)]
    for docs in (
        read(clean.replace("\n", " \r\n").encode("utf-8-sig"), format),
        read(("\n\n" + clean.rstrip()).encode("utf-16"), format),
        read(clean.encode("gb18030"), format, encoding="gb18030"),
        read(gzip.compress(clean.encode()), format, "corpus.gz"),
    ):
        assert [analysis(doc) for doc in docs] == expected


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("pku", "好/a\n我/r 喜欢", "line 2: expected word/tag, found '喜欢'"),
        ("pku", "我/r喜欢/v", "line 1: .* has two tags"),
        ("pku", "[城南/s 图书馆/n", "line 1: a compound opens with"),
        ("pku", "图书馆/n]nt", "line 1: .* closes a compound"),
        ("word_tag", "我_PN 喜欢_", "line 1: expected word_tag"),
        ("sighan", "好\n好".encode("gb18030"), "line 1: byte 0xBA is not UTF-8. .* --encoding"),
        ("conllu", "1-2\t甭" + "\t_" * 8 + "\n1\t不" + "\t_" * 8, "line 2: the sentence ends here"),
        ("conllu", "1-x\t甭" + "\t_" * 8, "line 1: '1-x' is no range"),
        ("iob2", "王 B-PER\n明", "line 2: expected a word and a tag such as O or B-PER, found '明'"),
        ("bmes", "王 B\n明 E", "line 1: expected a word and a tag"),
        ("iob2", "1\t王明\tB-PER\t-\n2\t来\tPER\t-", "line 2: expected a word and a tag"),
        ("conllx", "1\t我\t_\tPN", "line 1: expected 10 columns"),
        ("conllx", "1\t我\t_\tN\tN\t_\t2\tx\n2\t书\t_\tN\tN\t_\t1\tx", "line 1: .* cycle"),
        ("ctb", "<S ID=1>\n( (NP (NN 书))\n</S>", "line 2: the tree that opens here is never closed"),
        ("ctb", "\n( (NP (NN 书))\n ( (NP (NN 书)))", "line 2: the tree that opens here is still open on line 3"),
        ("ctb", "(NP (NN 书 (NN 书)))", "line 1: a bracket is missing after the word '书'"),
        ("ctb", "(NP (NN 书) (NN))", r"line 1: the bracket \(NN\) holds no word"),
        ("ctb", "(NP " * 201, "line 1: brackets are nested more than 200 deep"),
        ("ctb", "(NP" + " (NN 书)" * 2001 + ")", "line 1: the sentence has 2,001 characters"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) and value.isascii() else "",
)
def test_errors_name_the_file_line_and_cause(read, format, content, message):
    with pytest.raises(ValueError, match=f"corpus, {message}"):
        read(content, format)


def test_the_deepest_tree_that_is_allowed_is_read(read):
    assert read("(NP " * 199 + "(NN 书)" + ")" * 199, "ctb")[0].text == "书"


@pytest.mark.filterwarnings("ignore::spacy_synsem.corpus.files.InputWarning")
@pytest.mark.parametrize("format", FORMATS)
def test_damaged_files_are_read_or_refused_with_a_line(read, format):
    chance, refused = random.Random(0), 0
    for _ in range(150):
        content = bytearray(SAMPLES[format].encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(content))
            content[at : at + chance.randint(0, 3)] = bytes(
                chance.choices(b"\t\n _/()[]<>0-#\0", k=chance.randint(0, 2))
            )
        try:
            assert all(len(doc) for doc in read(bytes(content), format))
        except ValueError as error:
            assert "corpus, line" in str(error)
            refused += 1
    assert 0 < refused < 150


@pytest.mark.parametrize("split", SPLITS)
def test_no_file_is_in_two_parts(split):
    parts = [file_numbers(split, part) for part in PARTS]
    assert sum(map(len, parts)) == len(set().union(*parts))


def test_convert_splits_the_treebank_or_writes_nothing(tmp_path, capsys):
    (folder := tmp_path / "bracketed").mkdir()
    for number, word in [("001", "一"), ("0400", "二"), ("301", "三"), ("271", "(")]:
        (folder / f"chtb_{number}.fid").write_text(f"<S ID=1>\n( (NP (CD {word})) )\n</S>\n", encoding="utf-8")
    command = ["convert", str(folder), "--split", "ctb5", "-o", str(tmp_path / "out")]
    assert main(command) == 1 and "chtb_271.fid, line 2" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    (folder / "chtb_271.fid").write_text("(NP (CD 四))", encoding="utf-8")
    assert main(command) == 0
    parts = [list(read_docs(tmp_path / "out" / f"{part}.spacy", Vocab())) for part in PARTS]
    assert [[doc.text for doc in docs] for docs in parts] == [["一", "二"], ["三"], ["四"]]
    assert parts[1][0].user_data[KEY] == {"constituents": ((0, 1, "NP"),)}
