import json
from itertools import count

import pytest

from botharness.app.push.pusher import PAUSES
from botharness.core.errors import Refusal
from botharness.testing import Chat, call, fail, send, wait_for
from tests.app.push.service import PushService
from tests.app.server.test_access import sign_in
from tests.support import code_of, decide, files_with
from tests.views.human_inbox.support import does, group_of, items

ASKS = call("bash", command="echo hunter2", network=True)


class Phone:
    def __init__(self, host, service):
        self.host, self.service, self._headers = host, service, sign_in(host)

    def call(self, method, **args):
        headers = self._headers | {"Content-Type": "application/json"}
        response = self.host.http("POST", f"/api/botharness/{method}", json.dumps({"args": args}), **headers)
        if not (answer := json.loads(response.body))["ok"]:
            raise Refusal(answer["error"]["code"], "{said}", said=answer["error"]["message"])

    def subscribe(self, **changes):
        self.call("pushSubscribe", **self.service.subscription | changes)


@pytest.fixture
def service(host):
    with PushService(host) as service:
        service.allow()
        yield service


@pytest.fixture
def phone(host, service):
    (phone := Phone(host, service)).subscribe()
    return phone


@pytest.fixture
def pushed(host, model, service):
    """All that is pushed once the first pause is over. A later answer, to a phone of its own, marks the end."""
    marker, marks = Chat(host, "Marker"), count(1)

    def pushed():
        items(host)
        host.clock.advance(PAUSES[0])
        does(marker, model, send(mark := f"Mark {next(marks)}"))
        host.clock.advance(PAUSES[0])
        wait_for(lambda: any(each["notice"].get("body") == mark for each in other.pushes))
        notices, service.pushes = [each["notice"] for each in service.pushes], []
        return [each for each in notices if each["name"] != "Marker"]

    with PushService(host) as other:
        host.call("webPrivateHostsSet", hosts=[service.url, other.url])
        Phone(host, other).subscribe()
        yield pushed


def test_the_last_answer_of_a_burst_is_pushed_with_its_place(chat, model, phone, pushed):
    does(chat, model, send("One", then_sleep=False) + send("🍵" * 5000))
    [notice] = pushed()
    assert (notice["kind"], notice["name"], notice["body"][:3]) == ("unread", "Atlas", "🍵🍵🍵")
    assert notice["place"] == f"#/channel/{chat.channel_id}?message={chat.messages()[-1]['id']}"


def test_an_approval_is_pushed_once_and_without_its_command(host, chat, model, phone, pushed):
    does(chat, model, ASKS)
    [notice] = pushed()
    assert (notice["kind"], "hunter2" in str(notice)) == ("approval", False)
    assert notice["place"].endswith(chat.messages()[-1]["id"])

    host.restart()
    does(Chat(host, "Nova"), model, fail(400))
    assert [(each["kind"], each["name"]) for each in pushed()] == [("repair", "Nova")]


@pytest.mark.parametrize("answer", [send("Seen"), ASKS, fail(400)])
def test_nothing_is_pushed_from_a_conversation_on_screen(host, chat, model, phone, pushed, answer):
    does(chat, model, answer)
    host.call("channelMarkRead", channelId=chat.channel_id, messageId=chat.messages()[-1]["id"])
    assert pushed() == []


def test_nothing_is_pushed_that_the_inbox_shows_or_that_was_answered(host, chat, model, phone, pushed):
    does(Chat(host, "Nova"), model, ASKS)
    host.call("pushSkip", itemIds=[each["id"] for each in items(host)])
    does(chat, model, ASKS)
    decide(chat, "rejected")
    assert pushed() == []


def test_a_reply_or_an_answer_that_the_inbox_shows_is_not_pushed(host, chat, model, phone, pushed):
    group = group_of(chat)
    asked = host.call("channelSend", channelId=group, body="Anyone?")["message"]["id"]
    does(chat, model, send("Me", channel_id=group, reply_to=asked, then_sleep=False) + send("Hello"))
    shown = [each["id"] for view in ("mentions", "unread") for each in host.call("humanAttention", view=view)["items"]]
    host.call("pushSkip", itemIds=shown)
    assert (len(shown), pushed()) == (2, [])


def test_in_a_group_only_what_addresses_the_human_is_pushed(host, chat, model, phone, pushed):
    group = group_of(chat)
    asked = host.call("channelSend", channelId=group, body="Anyone?")["message"]["id"]
    does(chat, model, send("Me", channel_id=group, reply_to=asked, then_sleep=False) + send("Talk", channel_id=group))
    assert [(each["kind"], each["group"], each["body"]) for each in pushed()] == [("reply", "Team", "Me")]


def test_a_busy_service_is_tried_again_and_a_withdrawn_subscription_is_dropped(host, chat, model, service, phone, home):
    service.statuses = [503, 410]
    does(chat, model, send("Hello"))
    for pause in PAUSES[:2]:
        wait_for(lambda pause=pause: pause in host.clock.sleeps)
        host.clock.advance(pause)
    wait_for(lambda: not files_with(home, service.subscription["auth"]))
    assert [each["notice"]["body"] for each in service.pushes] == ["Hello", "Hello"]


@pytest.mark.parametrize("how", ["signOut", "pushUnsubscribe"])
def test_pushes_end_with_the_sign_in(chat, model, phone, pushed, how):
    phone.call(how)
    does(chat, model, send("Private"))
    assert pushed() == []


def test_an_address_that_is_no_longer_allowed_gets_nothing(host, chat, model, service, phone, pushed):
    allowed = host.call("webSettings")["privateHosts"]
    host.call("webPrivateHostsSet", hosts=[each for each in allowed if not service.url.endswith(each)])
    does(chat, model, send("Private"))
    assert pushed() == []
    assert code_of(phone.subscribe) == "private-address"


def test_a_subscription_that_cannot_work_is_refused_and_not_kept(host, service, home):
    phone = Phone(host, service)
    assert code_of(host.call, "pushSubscribe", **service.subscription) == "invalid-input"
    assert code_of(phone.subscribe, p256dh="A" * 87) == "invalid-input"
    assert code_of(phone.subscribe, url="ftp://127.0.0.1/") == "invalid-input"
    service.statuses = [403, 307]
    assert [code_of(phone.subscribe, confirm=True) for _ in range(2)] == ["push-refused"] * 2
    assert files_with(home, service.subscription["auth"]) == []

    phone.subscribe(confirm=True, language="zh-CN")
    assert (service.pushes[-1]["notice"]["kind"], service.pushes[-1]["language"]) == ("subscribed", "zh-CN")
    assert files_with(home, service.subscription["auth"]) == ["secrets.json"]
