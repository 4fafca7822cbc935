"""People in a chat can see that the Bot is at work."""

import pytest

from botharness.im.presence import BEATS_AN_UPDATE, SECONDS_A_BEAT
from botharness.testing import Gate, text, wait_for
from tests.im.discord.fake import FakeDiscord
from tests.im.fake import ADA
from tests.im.lark.fake import FakeLark
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.im.telegram.fake import FakeTelegram


def beat(clock, times):
    for _ in range(times):
        wait_for(lambda: SECONDS_A_BEAT in clock.sleeps)
        clock.advance(SECONDS_A_BEAT)


@pytest.mark.parametrize("platform", [FakeSlack, FakeLark, FakeTelegram, FakeDiscord])
def test_long_work_keeps_one_message_up_to_date(platform, host, model):
    with platform() as fake:
        office, gate = Office(host, fake, authorise=False), Gate()
        model.play(gate + text("Done."))
        office.hear("Take your time", chat=fake.direct(ADA))
        wait_for(lambda: model.requests)
        beat(host.clock, 2 * BEATS_AN_UPDATE)
        [progress] = wait_for(lambda: fake.sent)
        wait_for(lambda: "Still working (1:04)" in progress.text and SECONDS_A_BEAT in host.clock.sleeps)
        gate.open()
        office.settle()
        beat(host.clock, 1)
        wait_for(lambda: progress.text.startswith("Worked for 1:"))
        assert [sent.text.strip() for sent in fake.sent[1:]] == ["Done."]
        if platform is FakeTelegram:
            assert fake.calls.count("sendChatAction") == 1 + 2 * BEATS_AN_UPDATE
        host.call("imUnbind", identityId=office.identity_id)


def test_a_chat_is_told_once_that_the_model_is_silent(host, model, monkeypatch):
    monkeypatch.setattr("botharness.engine.sessions.silence.NOTICE_SECONDS", 0.1)
    with FakeTelegram() as fake:
        office, gate = Office(host, fake, authorise=False), Gate()
        model.play(gate + text("Done."))
        office.hear("Are you there?", chat=fake.direct(ADA))
        wait_for(
            lambda: any(bot["orchestrator"].get("code") == "slow" for bot in host.call("activitySnapshot")["bots"])
        )
        beat(host.clock, 3)
        wait_for(lambda: fake.sent)
        gate.open()
        office.settle()
        notice, answer = (sent.text.strip() for sent in fake.sent)
        assert (notice.startswith("My model has sent nothing"), answer) == (True, "Done.")
        host.call("imUnbind", identityId=office.identity_id)
