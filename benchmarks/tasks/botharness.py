"""Us: a new Profile with one Bot, to which the working folder is granted."""

import asyncio
import shutil
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import botharness
from benchmarks.race import botharness as race
from benchmarks.tasks.checks import Reminder
from benchmarks.tasks.entrant import Entrant, files_under
from benchmarks.tasks.sandbox import FOLDER

_SOURCE = Path(botharness.__file__).parent
#: A Bot is idle for an instant between a result and the Turn that it wakes, so rest must last a few looks.
_LOOKS, _LOOK_SECONDS = 3, 0.1


class BotHarness(Entrant, race.BotHarness):
    programs = (_SOURCE,)
    _unused = None

    def configure(self, model_url):
        command, variables = super().configure(model_url)
        return command, variables | {"PYTHONPATH": _SOURCE.parent}

    @asynccontextmanager
    async def running(self):
        """On a copy of one unused Profile, since a new Bot's ids would spoil the model server's prompt cache."""
        if self._unused:
            shutil.copytree(self._unused.name, self.home / ".botharness", symlinks=True)
        else:
            async with super().running():
                await self._set_up()
            self._unused = TemporaryDirectory()
            shutil.copytree(self.home / ".botharness", self._unused.name, symlinks=True, dirs_exist_ok=True)
        async with super().running():
            yield

    async def _set_up(self):
        """The Bot that a newcomer gets."""
        self._slug = (await self._call("openBot"))["bot"]["slug"]
        self._grant = (await self._call("grantCreate", slug=self._slug, path=str(FOLDER)))["grant"]["id"]
        await self._call("grantWriteSet", slug=self._slug, grantId=self._grant, enabled=True)

    async def new_conversation(self):
        return (await self._call("channelDm", slug=self._slug))["channel"]["id"]

    async def turn(self, conversation, question):
        seen = (await self._call("channelSend", channelId=conversation, body=question))["message"]["revision"]
        allowed, rested = [], 0
        while rested < _LOOKS:
            await asyncio.sleep(_LOOK_SECONDS)
            rested = 0 if await self._is_busy(conversation, allowed) else rested + 1
            entries = (await self._call("channelTimeline", channelId=conversation, limit=100))["page"]["entries"]
            for message in sorted((each for each in entries if each["revision"] > seen), key=lambda m: m["revision"]):
                seen, rested, kind = message["revision"], 0, (message.get("card") or {}).get("kind")
                if kind is None and message["author"]["kind"] == "bot":
                    yield message["body"] + "\n"
                elif kind not in (None, "failure"):
                    self.cards += 1
                    allowed += await self._allow(kind, channelId=conversation, messageId=message["id"])

    async def _allow(self, kind, **card):
        """A question gets no answer, as it would not from any other contestant."""
        if kind == "approval":
            await self._call("toolApprovalDecide", **card, outcome="allowed-once")
            return [card["messageId"]]
        if kind == "grant-request" and (await self._call("decisionsPending", slug=self._slug))["decisions"]:
            await self._call("grantRequestResolve", **card, grantId=self._grant)
        return []

    async def _is_busy(self, conversation, allowed):
        for card in allowed:
            if (await self._call("decisionStatus", channelId=conversation, messageId=card)).get("running"):
                return True
        return any(bot["state"] in ("thinking", "working") for bot in (await self._call("activitySnapshot"))["bots"])

    def memory_files(self):
        return [file for memory in self.home.glob(".botharness/bots/*/memory") for file in files_under(memory)]

    async def reminders(self):
        schedules = (await self._call("schedules", slug=self._slug))["schedules"]
        return [_reminder(each, each["cadence"]) for each in schedules if each.get("nextAt")]


def _reminder(schedule, cadence):
    return Reminder(
        f"{schedule['title']}: {schedule['prompt']}",
        at=datetime.fromisoformat(schedule["nextAt"]),
        every=timedelta(minutes=cadence.get("everyMinutes") or 0),
        cron=cadence.get("cron"),
        zone=cadence.get("timeZone"),
    )
