"""nanobot with its default tools, and the working folder as the project of its chat."""

import json
from datetime import UTC, datetime, timedelta

from benchmarks.race import nanobot as race
from benchmarks.tasks.checks import Reminder
from benchmarks.tasks.entrant import CALL_SECONDS, Entrant, files_under, texts
from benchmarks.tasks.sandbox import FOLDER

_WORKSPACE = ".nanobot/workspace"


class Nanobot(Entrant, race.Nanobot):
    @property
    def programs(self):
        return (self.folder,)

    def configure(self, model_url):
        command, variables = super().configure(model_url)
        limits = ("NANOBOT_OPENAI_COMPAT_TIMEOUT_S", "NANOBOT_STREAM_IDLE_TIMEOUT_S")
        return command, variables | dict.fromkeys(limits, CALL_SECONDS)

    async def new_conversation(self):
        """As its own workspace, the folder would get a .gitignore that hides the person's files from its search."""
        return await super().new_conversation(workspace_scope={"project_path": str(FOLDER), "access_mode": "full"})

    def address(self, event):
        """By chat, since what its `message` tool sends need not name a turn."""
        return "attached" if event["event"] == "attached" else event.get("chat_id")

    async def turn(self, conversation, question):
        # For its web app it also tells the model to name the chat, a chore that no other contestant has.
        await self.send(conversation, question, as_web_app=False)
        while (event := await self.events[conversation].get())["event"] != "turn_end":
            if event["event"] == "delta":
                yield event["text"]
            elif event["event"] == "stream_end":
                yield "\n"
            elif event["event"] == "message" and not event.get("kind"):  # A kind marks progress, such as a tool's hint.
                yield event["text"] + "\n"

    def memory_files(self):
        """Those that its prompt holds or points to. The journal is only a record of the conversation."""
        folder = self.home / _WORKSPACE
        notes = [file for file in files_under(folder / "memory") if file.name != "history.jsonl"]
        return [self.sandbox.folder / "AGENTS.md", folder / "SOUL.md", folder / "USER.md", *notes]

    async def reminders(self):
        stores = texts([self.home / _WORKSPACE / "cron/jobs.json"]).values()
        jobs = [job for store in stores for job in json.loads(store)["jobs"] if job["state"]["nextRunAtMs"]]
        return [_reminder(job) for job in jobs if job["payload"]["kind"] != "system_event"]


def _reminder(job):
    return Reminder(
        f"{job['name']}: {job['payload']['message']}",
        at=datetime.fromtimestamp(job["state"]["nextRunAtMs"] / 1000, UTC),
        every=timedelta(milliseconds=job["schedule"]["everyMs"] or 0),
        cron=job["schedule"]["expr"],
        zone=job["schedule"]["tz"],
    )
