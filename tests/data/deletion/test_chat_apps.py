"""Backup, purge and deletion, for a Bot that is at work in Slack."""

import zipfile

import pytest
from markdown_it import MarkdownIt

from botharness.testing import send, wait_for
from tests.data.commands import run
from tests.data.lived_in import back_up, bring_back, purge, tables_with
from tests.hosts import HostThread
from tests.im.fake import BOB
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.support import files_with


@pytest.fixture
def office(host):
    with FakeSlack() as slack:
        yield Office(host, slack)
        host.stop()


def test_a_restored_bot_has_no_token_and_does_not_connect(office, host, model, tmp_path):
    code = host.call("imPairingCode", identityId=office.identity_id, access="owner")["code"]
    back_up(host.home, file := tmp_path / "b")
    with zipfile.ZipFile(file) as archive:
        archive.extractall(tmp_path / "unzipped")
    tokens = [value for name, value in office.fake.credentials.items() if "token" in name.lower()]
    assert len(tokens) == 2
    for secret in (code, *tokens):
        assert files_with(tmp_path / "unzipped", secret) == []

    bring_back(file, tmp_path / "twin")
    with HostThread(tmp_path / "twin", model.environment) as office.host:
        (item,) = office.host.call("botReadiness", slug=office.slug)["items"]
        assert (item["kind"], item["subject"].startswith("Slack")) == ("chat-app", True)
        office.host.call("activate", slug=office.slug)
        assert office.host.query("SELECT state FROM im_identities") == [("paused",)]


def test_a_purge_takes_a_message_with_its_edits_copies_and_files(office, host, model):
    group = host.call("channelCreate", name="Mirror", members=[office.slug])["channel"]["id"]
    office.configure(group=group)
    model.script = lambda _: send("So it is Zq7xK9wv42")
    said = office.hear("Use Zq7xK9wv42", sender=BOB, files={"Zq7xK9wv42.txt": b"Zq7xK9wv42"})
    office.settle()
    office.fake.edit(said, "Use Zq7xK9wv42 or Yp6wJ8vu31")
    office.wait(lambda: tables_with(host.home, "Yp6wJ8vu31"))
    office.settle()

    found = purge(host, group, host.call("channelTimeline", channelId=group)["page"]["entries"][0])
    assert found["messages"] == 4
    assert "chat-app" in [each["kind"] for each in found["copies"]]
    assert files_with(host.home, "7xK9wv42") == files_with(host.home, "6wJ8vu31") == []
    model.script = lambda _: send("Still here")
    assert [sent.text.strip() for sent in office.ask("Hello?", sender=BOB)] == ["Still here"]


def test_a_deleted_bot_disconnects_and_its_tokens_go(office, host, model):
    model.play(send("Hello"))
    office.ask("Hi", sender=BOB)
    token = host.call("deletionPreview", slug=office.slug)["token"]
    host.call("deletionConfirm", slug=office.slug, token=token)
    wait_for(lambda: not office.fake.connected and (host.home / "secrets.json").read_text() == "{}")
    assert tables_with(host.home, office.slug) == tables_with(host.home, office.fake.group) == []


def test_a_transcript_names_who_wrote_in_a_chat_app(office, host, home):
    group = host.call("channelCreate", name="Mirror", members=[office.slug])["channel"]["id"]
    office.configure(group=group)
    office.hear("![x](https://a.invalid/x) *now*", sender=BOB)
    office.settle()
    markdown = run(home, "share", "channel", group, "--format", "markdown")
    assert "**Bob (slack)** · " in markdown
    assert "<img" not in MarkdownIt().render(markdown)


def test_a_purge_withdraws_an_answer_that_has_not_gone_out(office, host, model, clock):
    model.play(send("It is Zq7xK9wv42"))
    office.fake.next_send("throttle")
    office.hear("What is it?", sender=BOB)
    wait_for(lambda: office.fake.RETRY_AFTER in clock.sleeps)
    [(channel_id,)] = host.query("SELECT channel_id FROM im_threads")

    purge(host, channel_id, host.call("channelTimeline", channelId=channel_id)["page"]["entries"][-1])
    clock.advance(office.fake.RETRY_AFTER)
    model.play(send("Still here"))
    office.ask("Hello?", sender=BOB)

    assert [sent.text for sent in office.fake.sent] == ["Still here"]
    assert ("Zq7xK9wv42" in model.requests[-1].text, files_with(host.home, "7xK9wv42")) == (False, [])
