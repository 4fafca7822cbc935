"""What the tests of many features do."""

import os
import re
import selectors
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from botharness.core.errors import Refusal


def code_of(attempt, /, *arguments, **named):
    """The code with which it is refused."""
    with pytest.raises(Refusal) as refused:
        attempt(*arguments, **named)
    return refused.value.code


def lay_out(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def under(folder, pattern="*"):
    """`rglob`, for a Profile in which a running Host makes and removes temporary folders meanwhile."""
    paths = (Path(parent, name) for parent, folders, files in os.walk(folder) for name in (*folders, *files))
    return [path for path in paths if path.match(pattern)]


def files_with(folder, text):
    """In any case, as a search index has it."""
    pattern = re.compile(re.escape(text.encode()), re.IGNORECASE)
    files = (path for path in under(folder) if path.is_file() and not path.name.endswith("-shm"))
    return sorted(str(path.relative_to(folder)) for path in files if pattern.search(_content(path)))


def _content(path):
    if path.name.startswith("botharness.db"):
        # Closing a descriptor of the database would drop the locks of a Host in this process.
        return subprocess.run(["cat", path], capture_output=True, check=True).stdout
    with suppress(FileNotFoundError):
        return path.read_bytes()
    return b""


def certify(folder, name):
    """Writes a self-signed `bots.crt`, good for 127.0.0.1, and its `bots.key`."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout bots.key -out bots.crt"
    names = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=folder, check=True, capture_output=True)


def approvals(chat):
    return [message for message in chat.messages() if message.get("card", {}).get("kind") == "approval"]


def decide(chat, outcome):
    """Answers the newest card, and returns what it asked."""
    message = approvals(chat)[-1]
    chat.host.call("toolApprovalDecide", channelId=chat.channel_id, messageId=message["id"], outcome=outcome)
    return message["card"]["approval"]


def readable(files, seconds=None):
    """Unlike `select.select`, it takes the high descriptors that a long run of tests reaches."""
    with selectors.DefaultSelector() as selector:
        for file in files:
            selector.register(file, selectors.EVENT_READ)
        return [key.fileobj for key, _ in selector.select(seconds)]
