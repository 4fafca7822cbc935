"""Has commands fill a real file system. `test_storage.py` runs this with a small tmpfs at the given folder."""

import sys
from pathlib import Path

from botharness.cli.doctor import disk as doctor
from botharness.core.profile import Profile
from botharness.testing import Chat, Gate, ScriptedModel, call, send, wait_for
from tests.faults.small_disk import full
from tests.hosts import HostProcess


def main(disk):
    assert disk.is_mount(), "This must never fill a real disk."
    with ScriptedModel() as model, HostProcess(disk / "profile", model.environment) as host:
        chat = Chat(host)

        def bash(command):
            model.play(call("bash", command=command), send(command))
            chat.say("go")
            chat.wait_for_reply(command)
            chat.wait_until_idle()
            return next(each.results[0] for each in reversed(model.requests) if each.results)

        assert "$TMPDIR were removed" in bash("yes > $TMPDIR/out")
        assert "Delete what it wrote" in bash("yes > big; sleep 60")
        assert str(chat.memory / "big") in doctor.examine(Profile(host.home), []).advice.splitlines()[1]
        assert bash("rm big") == "[Exit code 0.]"

        model.play(Gate(), send("It went on"))
        asked = len(model.requests) + 1
        chat.say("go")
        wait_for(lambda: len(model.requests) == asked)
        with full(disk):
            host.call("turnStop", slug=chat.slug)
            wait_for(lambda: chat.state() == "blocked")
        chat.wait_until_idle()
        assert len(model.requests) == asked


if __name__ == "__main__":
    main(Path(sys.argv[1]))
