"""The short form of `benchmarks/chaos`, and proof that its audit can fail."""

from copy import deepcopy

import pytest

from benchmarks.chaos.audit import findings, totals
from benchmarks.chaos.run import run

pytestmark = pytest.mark.timeout(240)


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    return run(tmp_path_factory.mktemp("chaos") / "profile", kills=8, seed=1, apps=["slack", "discord"])


def test_kills_and_provider_faults_lose_nothing_and_double_nothing(evidence):
    assert findings(evidence) == []
    assert evidence.counts["… with work in flight"]
    assert 0 < totals(evidence)["… that were final text"] < totals(evidence)["Replies"]


def first_by(kind, evidence):
    """A Channel's messages, and the place in them of a request or a reply."""
    return next(
        (messages, place)
        for messages in evidence.timelines.values()
        for place, message in enumerate(messages)
        if message["author"]["kind"] == kind and message["body"].startswith(("do ", "ok "))
    )


@pytest.mark.parametrize("kind", ["human", "bot"])
@pytest.mark.parametrize("copies", [0, 2])
def test_the_audit_finds_a_message_that_is_lost_or_doubled(evidence, kind, copies):
    messages, place = first_by(kind, doctored := deepcopy(evidence))
    messages[place : place + 1] *= copies
    assert any(f"is there {copies} times, not 1" in each for each in findings(doctored))


def test_the_audit_finds_a_command_or_a_post_that_nobody_accounts_for(evidence):
    doctored = deepcopy(evidence)
    doctored.effects.append("run-0")
    doctored.posts.append("ok chat-0")
    command, post = findings(doctored)
    assert "run-0 was None, ran 1 times" in command
    assert "chat-0 was posted 1 times" in post


def test_the_audit_finds_a_file_or_an_email_that_nobody_accounts_for(evidence):
    doctored = deepcopy(evidence)
    doctored.traces.files_left.append("edit-0")
    doctored.traces.delivered.append("mail-0")
    file, email = findings(doctored)
    assert "No undo took back edit-0" in file
    assert "mail-0 was None, went 1 times" in email
