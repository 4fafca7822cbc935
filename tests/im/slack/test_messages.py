"""What is particular to Slack in reading and writing messages."""

import pytest
from aiohttp import web

from botharness.im.adapter import Accepted, Failed, PlatformError
from botharness.im.events import Destination, Edited, Joined, Posted, Recalled
from botharness.im.slack.mrkdwn import to_markdown
from botharness.im.slack.rendering import render
from botharness.testing import wait_for
from tests.im.contract import answering, key
from tests.im.fake import ADA, BOB, FakePlatform


@pytest.mark.parametrize(
    ("mrkdwn", "markdown"),
    [
        ("*bold* _it_ ~gone~ 2*3*4 a_b", "**bold** _it_ ~~gone~~ 2*3*4 a_b"),
        ("<https://a.io/?x=1&amp;y=*2*|docs> <https://b.io>", "[docs](https://a.io/?x=1&y=*2*) https://b.io"),
        ("<http://main.py|main.py> <mailto:a@b.io|a@b.io>", "main.py a@b.io"),
        ("<!here> <!subteam^S1|@ops> <#C1|general> <@U0ADA|ada>", "@here @ops #general @U0ADA"),
        ("&gt; quoted\n• one\n    ◦ two", "> quoted\n- one\n    - two"),
        ("run ```*a* &lt;b&gt; <https://c.io>``` then `*d*`", "run \n```\n*a* <b> https://c.io\n```\n then `*d*`"),
        ("&lt;@U0ADA&gt; &amp;lt;", "<@U0ADA> &lt;"),
    ],
)
def test_mrkdwn_becomes_markdown(mrkdwn, markdown):
    assert to_markdown(mrkdwn) == markdown


def test_names_are_looked_up_once_and_only_after_the_acknowledgement(slack, bot):
    burst = [slack.post(slack.group, user=slack.user_id(ADA), text="ask <@U0BOB> or <@U0GONE>") for _ in range(3)]
    wait_for(lambda: burst[-1].acked)
    assert "users.info" not in slack.calls
    assert {(m.chat.name, m.sender.name, m.text) for m in map(bot.heard, burst)} == {
        ("general", ADA, "ask @Bob or @U0GONE")
    }
    assert slack.calls.count("conversations.info") == 1


def test_typing_a_mentions_markup_or_calling_everyone_is_no_mention(slack, bot):
    assert not bot.heard(slack.say(f"<@{slack.bot_id}>", mention=False)).mentions_me
    assert not bot.heard(slack.post(slack.group, user="U0ADA", text=f"<!channel> <@{slack.bot_id}9>")).mentions_me


def test_an_alert_a_pasted_table_and_a_shared_message_keep_their_words(slack, bot):
    alert = {"title": "Disk full", "text": "on *db1*", "fields": [{"title": "Used", "value": "99%"}]}
    message = bot.heard(
        slack.post(slack.group, subtype="bot_message", bot_id="B9", username="Alerts", attachments=[alert])
    )
    assert (message.sender.name, message.sender.is_bot) == ("Alerts", True)
    assert message.text == "Disk full\non **db1**\nUsed\n99%"

    table = {"type": "table", "rows": [[{"type": "raw_text", "text": text} for text in row] for row in ("ab", "12")]}
    shared = {"is_share": True, "ts": "1.000010", "author_id": "U0BOB", "author_name": BOB, "text": "Ship it?"}
    preview = {"from_url": "https://a.io", "text": "A page's own words"}
    message = bot.heard(
        slack.post(slack.group, user="U0ADA", text="See", attachments=[{"blocks": [table]}, shared, preview])
    )
    assert message.text == "See\n| a | b |\n| --- | --- |\n| 1 | 2 |"
    assert (message.quoted.text, message.quoted.sender.name) == ("Ship it?", BOB)


def test_notices_previews_and_broken_events_are_acknowledged_and_nothing_more(slack, bot):
    old = {"user": "U0ADA", "ts": "1.000010", "text": "https://a.io", "edited": {"ts": "2.0"}}
    changed = {"type": "message", "subtype": "message_changed", "channel": slack.group}
    deliveries = [
        slack.event(event)
        for event in [
            {"type": "message", "subtype": "channel_topic", "channel": slack.group, "user": "U0ADA", "ts": "3.0"},
            changed | {"message": old | {"attachments": [{"from_url": "https://a.io"}]}, "previous_message": old},
            {"type": "message", "channel": slack.group, "user": "U0ADA", "ts": "soon"},
            {"type": "member_joined_channel", "user": "U0BOB", "channel": slack.group},
            {"type": "member_joined_channel", "user": slack.bot_id, "channel": slack.group},
            changed | {"message": {"subtype": "tombstone", "ts": "1.000010", "user": "USLACKBOT"}},
        ]
    ]
    wait_for(lambda: all(delivery.ack_seconds is not None for delivery in deliveries))
    assert (bot.of(Posted), bot.of(Edited), len(bot.of(Joined))) == ([], [], 1)
    assert bot.of(Recalled) == [Recalled(slack.group, "1.000010")]


def test_it_reads_both_sides_of_a_message_and_its_own_formatted_words(slack, bot):
    said = [slack.say(str(number), mention=False) for number in range(8)]
    middle = bot.heard(said[4])
    page = bot.run(bot.adapter.history(middle.chat, limit=5, around=middle))
    assert [message.text for message in page.messages] == list("23456")
    bot.send("word " * 300 + "\n\n- end")
    [own] = wait_for(lambda: [m for m in bot.of(Posted) if m.sender.id == slack.bot_id])
    assert own.text.endswith("word\n- end")


def test_markdown_becomes_native_lists_code_and_tables():
    first, second = render("# Plan\n\nSee https://a.io/x.\n\n2. a\n3. b\n\n```\nc\n```\n\n|h|\n|-:|\n||\n\nDone")
    text, table = first.blocks
    section, numbered, code = text["elements"]
    assert section["elements"][0] == {"type": "text", "text": "Plan", "style": {"bold": True}}
    assert {"type": "link", "url": "https://a.io/x", "text": "https://a.io/x"} in section["elements"]
    assert (numbered["style"], numbered["offset"], len(numbered["elements"])) == ("ordered", 1, 2)
    assert code["type"] == "rich_text_preformatted"
    assert (table["type"], len(table["rows"]), table["column_settings"][0]["align"]) == ("table", 2, "right")
    assert second.plain == "Done"


def test_refused_blocks_go_as_plain_text(slack, bot):
    slack.refuses_blocks = True
    assert bot.send("**a < b** <!channel>") == [Accepted(slack.sent[0].id)]
    assert [(sent.text, sent.pings) for sent in slack.sent] == [("a < b <!channel>", [])]


def test_a_reaction_shows_that_a_message_was_taken_up(slack, bot):
    said = slack.say("hello")
    bot.run(bot.adapter.show_working(answering(bot.heard(said))))
    assert slack.reactions == [(said.chat, said.id, "eyes")]


def test_a_refusal_says_what_to_do(slack, bot, tmp_path):
    (path := tmp_path / "a").write_bytes(b"a")
    slack.scopes.remove("files:write")
    assert bot.run(bot.adapter.send_file(Destination(slack.group), path, "a", "text/plain", key())) == Failed(
        "Slack refused (missing_scope). Add the scope files:write and reinstall the app."
    )


def test_the_sign_in_page_is_never_saved_as_the_file(slack, bot):
    picture, page = bot.heard(slack.say("see", files={"a.png": b"\x89PNG", "b.html": b"<p>"})).files
    assert bot.download(page) == b"<p>"
    slack.signed_out = True
    with pytest.raises(PlatformError, match="files:read"):
        bot.download(picture)


class Elsewhere(FakePlatform):
    def routes(self, app):
        async def serve(request):
            self.authorizations.append(request.headers.get("Authorization"))
            return web.Response(body=b"moved")

        self.authorizations = []
        app.router.add_get("/file", serve)


def test_the_token_goes_to_no_other_host(slack, bot):
    said = slack.say("see", files={"a.png": b"\x89PNG"})
    [file] = bot.heard(said).files
    with Elsewhere() as elsewhere:
        slack.files_moved_to = f"{elsewhere.url}/file"
        assert bot.download(file) == b"moved"
        said.raw["files"][0].update(mode="external", url_private_download=f"{elsewhere.url}/file")
        with pytest.raises(PlatformError, match="outside Slack"):
            bot.download(file)
    assert elsewhere.authorizations == [None]
