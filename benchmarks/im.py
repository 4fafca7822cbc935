"""Times chat apps on a real Host, with each real SDK against its fake: `uv run python -m benchmarks.im`."""

import time
from statistics import median

from benchmarks.kit import (
    figure,
    mebibytes,
    ms,
    scratch,
    table,
    timed,
)
from botharness.testing import ScriptedModel, send, wait_for
from tests.hosts import HostProcess
from tests.im.fake import ADA, BOB
from tests.im.lark.fake import FakeLark
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.im.telegram.fake import FakeTelegram

BURST, REPLIES = 1000, 7


def reply_latency(office):
    """From a mention to the answer's arrival on the platform, with a model that answers at once."""
    numbers = iter(range(REPLIES))

    def mention():
        office.fake.say(f"Question {(number := next(numbers))}", sender=BOB)
        wait_for(lambda: len(office.fake.sent) > number)

    return timed(mention, REPLIES, before=lambda: time.sleep(1)).median  # The platform's pace.


def burst(office):
    """Mentions, as fast as the fake can write them, while the Bot is answering."""
    host, fake = office.host, office.fake

    async def flood():
        return [await fake.on_say(f"Burst {n}", fake.group, ADA, True, None, None, {}) for n in range(BURST)]

    def admitted():
        sql = "SELECT count(*), count(DISTINCT body) FROM admissions JOIN source_events ON seq = event_seq"
        return host.query(f"{sql} WHERE body GLOB '*Burst*'")[0]

    began = time.perf_counter()
    messages = fake.run(flood())
    while not all(said.acked for said in messages):
        time.sleep(0.05)
    while host.query("SELECT 1 FROM im_sources WHERE arrival NOT NULL LIMIT 1"):
        time.sleep(0.05)
    taken = time.perf_counter() - began
    assert admitted() == (BURST, BURST), "Each message is admitted once."
    return sorted(said.ack_seconds for said in messages), taken


def with_a_connector(platform, home):
    def answer(_):
        model.requests.clear()
        return send("Yes.")

    with platform() as fake, ScriptedModel(answer) as model, HostProcess(home, model.environment) as host:
        office = Office(host, fake)
        memory, latency = mebibytes(host.process.pid), reply_latency(office)
        time.sleep(1)
        acks, taken = burst(office)
    return fake.platform, figure(memory, "MiB"), *map(ms, (latency, median(acks), acks[-1], taken))


if __name__ == "__main__":
    with scratch() as folder:
        table(
            ["Platform", "Memory", "Answer", "Burst: median acknowledgement", "The slowest", "All in the Inbox"],
            (with_a_connector(each, folder / each.__name__) for each in (FakeSlack, FakeLark, FakeTelegram)),
        )
