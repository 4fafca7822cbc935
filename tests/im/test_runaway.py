"""In a chat app, the owner is asked about runaway work, and hears of an outage once."""

from botharness.testing import call, fail, text
from tests.im.fake import ADA


def test_the_owner_lets_long_work_go_on_from_the_chat(office, slack, model, host):
    host.call("workLimitSet", requests=2)
    model.play(call("read", path="a"), call("read", path="b"), text("Done."))
    direct = slack.direct(ADA)
    [card] = office.ask("Work", chat=direct)
    assert "2 model requests" in card.text
    code = card.text.split('"allow ')[1][:4]
    office.ask(f"allow {code}", chat=direct)
    office.wait(lambda: office.said_in(direct)[-1].text == "Done.")


def test_trying_again_unasked_adds_nothing_to_the_chat(office, slack, model, host, clock):
    model.script = lambda _: fail(402)
    [told] = office.ask("Hello", chat=slack.direct(ADA))
    clock.advance(61)
    office.wait(lambda: host.query("SELECT failures FROM outages") == [(2,)])
    office.settle()
    assert slack.sent == [told]
