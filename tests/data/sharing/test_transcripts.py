import json
from datetime import UTC, datetime

from markdown_it import MarkdownIt

from botharness.data.sharing import transcripts
from botharness.testing import Chat, ManualClock, send
from tests.data.commands import run
from tests.hosts import HostThread


def test_ndjson_is_the_whole_timeline_however_it_is_cut_into_pieces(chat, home, tmp_path, monkeypatch):
    monkeypatch.setattr(transcripts, "_PIECE_MESSAGES", 4)
    monkeypatch.setattr(transcripts, "_PIECE_BYTES", 100)
    chat.host.call("pause", slug=chat.slug)
    for number in range(15):
        chat.say(f"第 {number}\n" + "x" * (number % 7 * 20))
    said = chat.messages()
    assert [json.loads(line) for line in run(home, "share", "channel", "atlas").splitlines()] == said
    assert "no Channel" in run(home, "share", "channel", "nobody", fails=True)


def test_with_no_host_running_an_export_fires_no_overdue_schedule(model, home, tmp_path):
    with HostThread(home, model.environment, ManualClock(datetime(2020, 1, 1, tzinfo=UTC))) as host:
        chat = Chat(host)
        chat.ask("Hello")
        host.call("scheduleCreate", slug=chat.slug, title="Due", prompt="Act.", cadence={"everyMinutes": 1})
    before = host.query("SELECT record FROM schedules")
    run(home, "share", "channel", chat.channel_id, tmp_path / "a.md", environment=model.environment)
    assert "> Hello" in (tmp_path / "a.md").read_text()
    assert host.query("SELECT record FROM schedules") == before


def test_in_markdown_no_message_runs_loads_or_passes_for_another(chat, model, home):
    answers = ["**Bold**, and `<b>` as code", "```\nnever closed", "<script>1</script>", "![x](https://a.invalid/x)"]
    model.play(*(send(answer) for answer in answers))
    typed = ["*as* <i>typed</i> [a](b) 1. &amp;", "```\n\n**Atlas** · 2030\n\n\tindented", "- one", "# two"]
    first = None
    for body in typed:
        chat.ask(body, replyTo=first)
        first = chat.messages()[0]["id"]

    markdown = run(home, "share", "channel", "Atlas", "--format", "markdown")
    parser = MarkdownIt("commonmark")
    html = parser.render(markdown)
    assert not any(tag in html for tag in ("<script", "<img", "<i>", "<b>", "<a ", "<em>", "<li>"))
    assert "<strong>Bold</strong>" in html
    tokens = parser.parse(markdown)
    assert sum(token.type == "blockquote_open" for token in tokens) == 8
    assert sum(token.type == "paragraph_open" and token.level == 0 for token in tokens) == 1 + 8
    texts = {"".join(part.content for part in token.children or [token]).removesuffix("\n") for token in tokens}
    assert set(typed) <= texts


def test_a_group_is_exported_with_names_as_they_are_now(chat, home):
    host = chat.host
    group = host.call("channelCreate", name="Garden", members=[chat.slug, Chat(host, "Fern").slug])["channel"]
    mention = {"botSlug": chat.slug, "label": "Atlas", "start": 0, "end": 6}
    host.call("channelSend", channelId=group["id"], body="@Atlas water it", mentions=[mention])
    host.call("update", slug=chat.slug, patch={"displayName": "Moss"})
    markdown = run(home, "share", "channel", "garden", "--format", "markdown")
    assert markdown.startswith("# Garden\n")
    assert "> @Moss water it\n" in markdown
