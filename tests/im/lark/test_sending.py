"""Where an answer lands, and what becomes of a refusal."""

import pytest

from botharness.im.adapter import Accepted, Deferred, Failed
from botharness.im.events import Destination
from tests.im.contract import answering, key


def test_a_quote_is_answered_in_the_chat_and_a_topic_in_the_topic(bot, fake):
    root = fake.say("root")
    quote, inside = fake.say("a quote", quote=fake.say("earlier", quote=fake.say("first"))), fake.say("in", thread=root)
    assert bot.heard(inside).quoted is None
    for said in (quote, inside):
        bot.send("Answer", answering(bot.heard(said)))
    assert [(sent.thread, sent.reply_to) for sent in fake.sent] == [(None, quote.id), (inside.thread, inside.id)]


def test_a_recalled_question_starts_no_new_topic(bot, fake):
    fake.topic_groups.add(fake.other_group)
    plain, root = fake.say("main"), fake.say("root", chat=fake.other_group)
    inside = fake.say("in", thread=root)
    routes = [answering(bot.heard(said)) for said in (plain, inside)]
    for said in (plain, inside):
        fake.recall(said)
    for route in (*routes, Destination(fake.other_group, root.thread)):
        bot.send("Answer", route)
    assert [(sent.chat, sent.thread) for sent in fake.sent] == [(fake.group, None), *[(root.chat, root.thread)] * 2]

    alone = fake.say("alone", chat=fake.other_group)
    route = answering(bot.heard(alone))
    fake.recall(alone)
    assert [
        type(each) for each in bot.send("Answer", route) + bot.send("Astray", Destination(fake.group, root.thread))
    ] == [
        Failed,
        Failed,
    ]
    fake.throttled.add("list")
    assert isinstance(bot.send("Answer", route)[0], Deferred)
    assert len(fake.sent) == 3


def test_a_refused_card_goes_as_text_once(bot, fake):
    fake.refused_kinds.add("interactive")
    [part], same = bot.adapter.render('# Totals\n\n|a|b|\n|-|-|\n|<b>1</b>|<at user_id="all"></at>|'), key()
    outcomes = {bot.run(bot.adapter.send(Destination(fake.group), part, same)) for _ in range(2)}
    [sent] = fake.sent
    assert (outcomes, sent.raw["msg_type"], sent.pings) == ({Accepted(sent.id)}, "text", [])
    assert sent.text.startswith("Totals\na")
    assert "<b>" not in sent.text


def test_a_token_is_kept_and_replaced_when_refused(bot, fake, tmp_path):
    (path := tmp_path / "blob").write_bytes(b"notes")
    bot.send("One")
    assert len(fake.tokens) == 1
    fake.expire_tokens()
    assert isinstance(
        bot.run(bot.adapter.send_file(Destination(fake.group), path, "a.txt", "text/plain", key())), Accepted
    )
    assert (len(fake.tokens), len(fake.sent)) == (2, 2)


def test_a_refusal_says_how_to_fix_it(bot, fake):
    [outside] = bot.send("Hello", Destination("oc_not_joined"))
    assert "Add the bot to the group" in outside.reason
    fake.missing_scopes.add("im:message:send_as_bot")
    assert "im:message:send_as_bot" in bot.send("Hello")[0].reason


@pytest.mark.parametrize(("content", "kind"), [(b"\x89PNG...", "image"), (b"not a picture", "file"), (b"", None)])
def test_a_picture_is_shown_if_the_platform_takes_it(bot, fake, tmp_path, content, kind):
    (path := tmp_path / "blob").write_bytes(content)
    outcome = bot.run(bot.adapter.send_file(Destination(fake.group), path, "chart.png", "image/png", key()))
    assert type(outcome) is (Accepted if kind else Failed)
    assert [(sent.raw["msg_type"], *sent.files.values()) for sent in fake.sent] == [(kind, content)] * bool(kind)
