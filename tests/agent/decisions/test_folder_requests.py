"""A request can name its folder, and the Grant answers it, wherever it is made."""

import pytest

from botharness.testing import Chat, call, sleep
from tests.support import lay_out


@pytest.fixture
def blog(tmp_path):
    return lay_out(tmp_path / "我的 blog", {"posts/first.md": "Hello"})


@pytest.fixture
def request_folder(chat, model):
    def request_folder(*paths, reason="To fix it"):
        """Returns the results."""
        first, *others = (call("request_workspace_grant", reason=reason, path=str(path)) for path in paths)
        model.play(sum(others, first), sleep())
        asked = len(model.requests)
        chat.ask("Fix my blog")
        return model.requests[asked + 1].results

    return request_folder


def cards(chat):
    return [each["card"] for each in chat.messages() if "card" in each]


def statuses(chat):
    ids = (each["id"] for each in chat.messages() if "card" in each)
    return [chat.host.call("decisionStatus", channelId=chat.channel_id, messageId=each)["status"] for each in ids]


@pytest.mark.parametrize("typed", ["{}/posts", "{}/posts/first.md", ' "~/我的 blog/posts/" '])
def test_the_card_names_the_folder(chat, request_folder, blog, monkeypatch, typed):
    monkeypatch.setenv("HOME", str(blog.parent))
    request_folder(typed.format(blog))
    assert [(each["path"], each.get("holdsHome", False)) for each in cards(chat)] == [(str(blog / "posts"), False)]


def test_a_bad_or_granted_path_is_answered_with_no_card(chat, request_folder, blog, home):
    chat.grant(blog)
    results = request_folder(blog / "gone", "blog", home / "token", blog / "posts/first.md")
    for words, result in zip(("no folder", "full path", "Profile", "can already"), results, strict=True):
        assert words in result
    assert cards(chat) == []


def test_granting_it_elsewhere_answers_every_request_that_it_meets_in_one_wake(chat, model, request_folder, blog):
    request_folder(blog, blog / "posts")
    chat.host.restart()
    asked = len(model.requests)
    Chat(chat.host, "Other").grant(blog)
    chat.grant(blog.with_name("unrelated"))
    assert statuses(chat) == ["pending", "pending"]
    chat.grant(blog, read_only=True)
    chat.wait_until_idle()
    chat.grant(blog, read_only=True)
    chat.wait_until_idle()
    assert statuses(chat) == ["granted", "granted"]
    assert [each.input.count("It is read-only") for each in model.requests[asked:]] == [2]


def test_asking_for_a_read_only_folder_asks_to_make_it_writable(host, chat, model, request_folder, blog):
    grant = chat.grant(blog, read_only=True)
    request_folder(blog)
    assert cards(chat)[0]["forWriting"]
    chat.grant(blog, read_only=True)
    assert statuses(chat) == ["pending"]
    host.call("grantWriteSet", slug=chat.slug, grantId=grant, enabled=True)
    chat.wait_until_idle()
    assert statuses(chat) == ["granted"]
    assert "You can read and change it" in model.requests[-1].input


def test_any_grant_answers_a_request_with_no_path_unless_that_would_be_a_guess(host, chat, request_folder, blog):
    request_folder("", reason="The blog")
    request_folder("", reason="The photos")
    grant = chat.grant(blog)
    assert statuses(chat) == ["pending", "pending"]
    first = next(each["id"] for each in chat.messages() if "card" in each)
    host.call("grantRequestResolve", channelId=chat.channel_id, messageId=first, grantId=grant)
    chat.grant(blog.with_name("photos"))
    assert statuses(chat) == ["granted", "granted"]
