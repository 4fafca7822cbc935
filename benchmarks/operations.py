"""Wall time of the operator's commands: `uv run python -m benchmarks.operations [MESSAGES]`."""

import subprocess
import sys

from benchmarks.kit import ms, scratch, table, timed
from botharness.app.operations.log_reader import log_files
from botharness.app.operations.log_writer import FILE_BYTES
from botharness.core.profile import Profile
from botharness.testing import Chat, ScriptedModel, running_host

RUNS = 5


def milliseconds(*words, before=lambda: None):
    command = [sys.executable, "-m", "botharness", *words]
    return ms(timed(lambda: subprocess.run(command, capture_output=True, check=True), RUNS, before=before).median)


def measure(folder, messages):
    home, bundle = folder / "profile", folder / "bundle.zip"
    with ScriptedModel() as model, running_host(home, model.environment) as host:
        chat = Chat(host)
        host.call("pause", slug=chat.slug)
        for number in range(messages):
            chat.say(f"Message {number}. " + "Some ordinary words. " * 50)
        line = b"2027-01-01T00:00:00.000+00:00 INFO botharness.app.server.auth: A browser signed in\n"
        for file in log_files(Profile(home)):
            file.write_bytes(line * (FILE_BYTES // len(line)))
        yield "`--version`", milliseconds("--version")
        for command in ("status", "logs", "doctor"):
            yield f"`{command}`", milliseconds(command, "--home", home)
        taken = milliseconds("diagnostics", bundle, "--home", home, before=lambda: bundle.unlink(missing_ok=True))
        yield "`diagnostics`", taken


if __name__ == "__main__":
    with scratch() as folder:
        table(["Command", f"Median of {RUNS}"], measure(folder, int(sys.argv[1]) if sys.argv[1:] else 5000))
