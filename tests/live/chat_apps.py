"""Against a real workspace, with you at the other end. It runs only when this file is named, and needs `-s`.

Give each credential that the app's setup page asks for as `LIVE_<PLATFORM>_<FIELD>`, such as `LIVE_SLACK_BOT_TOKEN`.
The model is scripted, so no key is needed.
"""

import os

import pytest

from botharness.im import platforms
from botharness.testing import call, send, wait_for

pytestmark = pytest.mark.timeout(1800)

FORMATTED = "**Bold**, `code`, a [link](https://example.com) and 你好 🌧\n\n- one\n- two"


def credentials_of(platform):
    names = {field.name: f"LIVE_{platform.id}_{field.name}".upper() for field in platform.fields}
    return {field: os.environ[name] for field, name in names.items() if name in os.environ}


@pytest.fixture
def clock():
    """The real one, since a real service keeps real time."""


def ask_tester(instruction, until):
    print(f"\n>>> {instruction}")
    return wait_for(until, seconds=300)


@pytest.mark.parametrize(
    "platform", [each for each in platforms.every().values() if credentials_of(each)], ids=lambda p: p.id
)
def test_pairing_an_answer_a_file_and_a_card(host, chat, model, platform):
    def identity():
        return host.call("imOverview", slug=chat.slug)["identities"][0]

    def delivered():
        sends = host.call("imSends", slug=chat.slug)["sends"]
        return {each["kind"] for each in sends if each["state"] == "accepted"}

    bound = host.call("imBind", slug=chat.slug, platform=platform.id, credentials=credentials_of(platform))
    wait_for(lambda: identity()["health"]["status"] == "connected", seconds=60)
    code = host.call("imPairingCode", identityId=bound["identityId"], access="owner")["code"]
    ask_tester(f"Send {code} to the Bot in a direct chat in {platform.name}.", lambda: identity()["chats"])

    (chat.memory / "note.txt").write_text("A file from the Bot.")
    question = call(
        "ask_user_question", questions=[{"question": "Does all that look right?", "options": ["Yes", "No"]}]
    )
    model.play(call("channel_send", body=FORMATTED, attachments=["note.txt"]), question, call("sleep"), send("Thanks."))
    ask_tester("Send it any message.", lambda: delivered() >= {"text", "file", "card"})
    answered = ask_tester(
        "Check the formatted message and the file, and answer the card.",
        lambda: [each.input for each in model.requests if "The Human answered" in each.input],
    )
    assert "A: Yes" in answered[0]
