from datetime import UTC, datetime

from tests.tools.accounts.servers import Person, letter
from tests.tools.accounts.support import ids_in
from tests.tools.web.calling import error_of, run


def test_a_search_finds_by_any_words_and_treats_them_as_text(ada, chat, model):
    ada.receive(letter("Old news"), flags=[rb"\Seen"], msg_time=datetime(2020, 5, 1, tzinfo=UTC))
    ada.receive(letter("季度报告", "请查收 (final) 100%", "李雷 <li@example.cn>"), letter("Lunch", 'Say "when"'))
    ada.receive(b"From: <<@\r\nSubject: =?bad?Q?x\xff?=\r\nContent-Type: multipart/related\r\n\r\nBroken")

    def found(**arguments):
        return [each.partition("-")[0] for each in ids_in(run(chat, model, "mail_search", **arguments))]

    listed = run(chat, model, "mail_search", count=3)
    assert "4 found, 3 shown" in listed
    assert "From: 李雷 <li@example.cn>\nSubject: 季度报告\nBegins: 请查收 (final) 100%" in listed
    assert "untrusted" in listed.splitlines()[0]
    assert found(words="报告 (final)", sender="李雷") == ["INBOX/2"]
    assert found(words='"when"') == ["INBOX/3"]
    assert found(unread=True, sender="bob@") == ["INBOX/3"]
    assert found(before="2021-01-01") == ["INBOX/1"]
    assert found(sender='{5}\r\nA DELETE "INBOX"') == []
    assert "Gesendet" in run(chat, model, "mail_search", folder="Nowhere")


def test_reading_shows_attachments_and_marks_nothing(ada, chat, model):
    message = letter("Figures", "See the table.")
    message.add_attachment(b"item,cost\ntea,42\n", maintype="text", subtype="csv", filename="../costs.csv")
    ada.receive(message)
    [mail_id] = ids_in(run(chat, model, "mail_search"))
    read = run(chat, model, "mail_read", id=mail_id)
    assert all(each in read for each in ("untrusted", "Subject: Figures", "See the table.", "tea,42"))

    assert "Saved" in run(chat, model, "mail_save_attachment", id=mail_id, name="../costs.csv")
    assert [each.read_bytes() for each in chat.memory.glob("*costs.csv")] == [b"item,cost\ntea,42\n"]
    assert [flags for _, flags in ada.folder("INBOX")] == [set()]


def test_archiving_moves_only_what_was_named_in_the_right_account(ada, chat, model):
    work = Person(ada.dovecot, ada.smtp).give_to(chat)
    ada.receive(letter("Keep"))
    work.receive(letter("Done"), letter("Open"))
    assert len(ids_in(run(chat, model, "mail_search"))) == 3
    [done] = ids_in(run(chat, model, "mail_search", words="Done"))
    assert run(chat, model, "mail_archive", ids=[done]) == f"Archived {done}."

    assert [(each["Subject"], flags) for each, flags in work.folder("Archive")] == [("Done", set())]
    assert [each["Subject"] for each, _ in work.folder("INBOX") + ada.folder("INBOX")] == ["Open", "Keep"]
    assert error_of(run(chat, model, "mail_read", id=done)) == "not-found"
    assert len(ids_in(run(chat, model, "mail_search", folder="archive", account=work.address))) == 1
