"""Starts `plain_loop.py` and talks to it."""

import json
import sys
from asyncio.subprocess import PIPE
from datetime import datetime
from pathlib import Path

from benchmarks.tasks.checks import Reminder
from benchmarks.tasks.entrant import Entrant, texts

_SCRIPT = Path(__file__).with_name("plain_loop.py")


class PlainLoop(Entrant):
    name = "Plain loop"
    programs = (_SCRIPT,)

    def install(self):
        """It needs only Python."""

    def configure(self, model_url):
        return [sys.executable, "-I", _SCRIPT, f"{model_url}/text/v1/chat/completions"], {}

    def streams(self, output):
        return {"stdin": PIPE, "stdout": PIPE}

    async def _stop(self):
        """It ends with its input."""
        self.process.stdin.close()
        await super()._stop()
        await self.process.stdout.read()

    async def connect(self):
        """Its input waits in the pipe."""

    async def new_conversation(self):
        """It has only one."""

    async def open(self, conversation):
        """It keeps none over a restart."""

    async def turn(self, conversation, question):
        self.process.stdin.write(json.dumps(question).encode() + b"\n")
        yield json.loads(await self.process.stdout.readline())

    def memory_files(self):
        return [self.home / "facts.txt"]

    async def reminders(self):
        rows = map(json.loads, "".join(texts([self.home / "reminders.jsonl"]).values()).splitlines())
        return [
            Reminder(str(row["text"]), at=datetime.fromisoformat(row["at"]))
            if "at" in row
            else Reminder(str(row["text"]), cron=str(row["cron"]))
            for row in rows
        ]
