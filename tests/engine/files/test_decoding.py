import pytest

from botharness.engine.files.decoding import decode

SAVED = [
    ("gbk", "姓名,金额\r\n张三,100\r\n"),
    ("gbk", "a,b\r\n" * 50_000 + "张三,北京市朝阳区\r\n"),
    ("gbk", "".join(f"{number},已付\r\n" for number in range(99))),
    ("big5", "姓名,金額\r\n陳大文,100\r\n"),
    ("cp932", "名前,金額\r\n田中,100\r\n"),
    ("cp932", "田中,東京都ab\n" * 9000),
    ("utf-8", "started\n\0\0\0café\n"),
    ("cp949", "이름,금액\r\n홍길동,100\r\n"),
    ("cp1252", "It’s £5\r\n"),
    ("cp1252", "Müller;Hauptstraße 5;3,50 €\r\n"),
    ("cp1250", "Paweł;Łódź\r\n"),
    ("cp1251", "Привет, мир\r\n"),
    ("utf-16-le", "\ufeff茶\t1\r\n"),
    ("utf-16-be", "\ufeff茶\t1\r\n"),
    ("utf-16-le", "name,city\r\nbob,Paris\r\n"),
    ("utf-32-le", "\ufeff茶\t1\r\n"),
]


@pytest.mark.parametrize(("encoding", "text"), SAVED, ids=[encoding for encoding, _ in SAVED])
def test_text_is_read_and_written_back_as_it_was_saved(encoding, text):
    decoded = decode(text.encode(encoding), "a.csv")
    assert (decoded.text, decoded.encoded()) == (text, text.encode(encoding))


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_every_tool_keeps_a_files_encoding(chat, use, encoding):
    (file := chat.memory / "a.csv").write_bytes("摘要,金额\r\n房租,3200\r\n".encode(encoding))
    assert (use("read", path="a.csv"), use("grep", pattern="房租")) == ("摘要,金额\n房租,3200\n", "a.csv:2:房租,3200")
    use("edit", path="a.csv", old="房租", new="水电费")
    assert file.read_bytes() == "摘要,金额\r\n水电费,3200\r\n".encode(encoding)
    use("write", path="a.csv", content="日期\n")
    assert file.read_bytes() == "日期\r\n".encode(encoding)


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("gbk", "茶"), ("big5", "文件"), ("cp1252", "naïve"), ("cp1254", "betiği"), ("cp949", "칠레")],
)
def test_a_word_that_fits_several_encodings_is_read_with_a_note_and_still_found(chat, use, encoding, word):
    (file := chat.memory / "a.csv").write_bytes(f"{word},3\r\n".encode(encoding))
    shown = use("read", path="a.csv")
    assert (word in shown, "is a guess" in shown) == (True, True)
    assert use("grep", pattern=word) == f"a.csv:1:{word},3"
    use("edit", path="a.csv", old=word, new=word * 2)
    assert file.read_bytes() == f"{word * 2},3\r\n".encode(encoding)


def test_a_guess_is_mentioned_only_where_it_matters(chat, use):
    (chat.memory / "long.txt").write_bytes((plenty := "今天下午三点在会议室讨论下个季度的预算安排\n").encode("gbk"))
    assert use("read", path="long.txt") == plenty
    (chat.memory / "a.csv").write_bytes("name,3\r\nÞór,4\r\n".encode("cp1252"))
    assert "encoding" not in use("read", path="a.csv", limit=1) + use("edit", path="a.csv", old="3", new="5")
    assert "taken to be cp1252" in use("edit", path="a.csv", old="name", new="Thé")
    assert not decode("name,owes\r\nJosé,41".encode("cp1252"), "a.csv").doubt


def test_a_file_that_cannot_hold_the_new_text_becomes_utf8_and_says_so(chat, use):
    (file := chat.memory / "a.csv").write_bytes("Café;3\r\n".encode("cp1252"))
    assert "now UTF-8" in use("edit", path="a.csv", old="3", new="三")
    assert file.read_bytes() == "Café;三\r\n".encode("utf-8-sig")


def test_utf8_cut_within_a_character_is_read_but_not_edited(chat, use):
    (file := chat.memory / "a.log").write_bytes(cut := "服务已经启动了".encode()[:-1])
    assert use("read", path="a.log") == "服务已经启动\ufffd"
    assert "damaged" in use("edit", path="a.log", old="服务", new="x")
    assert file.read_bytes() == cut


def test_the_memory_editor_keeps_a_files_encoding(host, chat):
    (file := chat.memory / "a.txt").write_bytes("喜欢喝绿茶\r\n".encode("gbk"))
    opened = host.call("memoryFile", slug=chat.slug, path="a.txt")
    expected = {"expectedHead": opened["head"], "expectedVersion": opened["version"]}
    host.call("memorySave", slug=chat.slug, path="a.txt", body=opened["text"] + "和咖啡\n", **expected)
    assert file.read_bytes() == "喜欢喝绿茶\r\n和咖啡\r\n".encode("gbk")


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_note_is_recalled_and_its_change_is_shown(host, chat, use, encoding):
    (chat.memory / "tea.md").write_bytes("喜欢喝绿茶\r\n".encode(encoding))
    assert "喜欢喝绿茶" in use("recall", query="绿茶")
    assert host.call("memoryDiff", slug=chat.slug, path="tea.md")["lines"][-1]["text"].endswith("喜欢喝绿茶")


def test_western_accents_that_other_code_pages_share_count_as_western():
    assert decode("José,41".encode("cp1252"), "a.csv").encoding == "cp1252"
