import json

import pytest

from botharness.testing import call, send, wait_for


def test_stop_ends_the_jobs_of_a_sleeping_bot(host, chat, model):
    model.play(call("job_start", command="sleep 60"), send("Started"))
    chat.ask("go")
    if "jobId" not in json.loads(model.requests[1].results[0]):
        pytest.skip("no sandbox works here")
    host.call("turnStop", slug=chat.slug)
    wait_for(lambda: not host.query("SELECT * FROM shell_jobs"), seconds=5)
    chat.wait_until_idle()
    model.play(send("Here"))
    assert chat.ask("still there?") == ["Here"]
