"""Hermes with the default tools of its API server, and the working folder as its cwd."""

import json
from datetime import datetime, timedelta

from benchmarks.race import hermes as race
from benchmarks.tasks.checks import Reminder
from benchmarks.tasks.entrant import CALL_SECONDS, Entrant, files_under, texts
from benchmarks.tasks.sandbox import FOLDER

_LIMITS = (
    "HERMES_AGENT_TIMEOUT",
    "HERMES_API_CALL_STALE_TIMEOUT",
    "HERMES_API_TIMEOUT",
    "HERMES_LOCAL_STREAM_STALE_TIMEOUT",
    "HERMES_STREAM_READ_TIMEOUT",
    "HERMES_STREAM_STALE_TIMEOUT",
)


class Hermes(Entrant, race.Hermes):
    @property
    def programs(self):
        return (self.folder,)

    def settings(self, model_url):
        """A session's stream has no way to ask for approval, so all is allowed beforehand, and costs no card."""
        return super().settings(model_url) | {"terminal": {"cwd": str(FOLDER)}, "approvals": {"mode": "off"}}

    def configure(self, model_url):
        command, variables = super().configure(model_url)
        return command, variables | dict.fromkeys(_LIMITS, CALL_SECONDS)

    async def turn(self, conversation, question):
        """The text as it is streamed and as it is completed, but not the previews of tool calls."""
        streamed = ""
        async for event in self.events_of(conversation, question):
            if "delta" in event and "tool_name" not in event:
                streamed += event["delta"]
                yield event["delta"]
            elif (final := event.get("content")) and final.strip() not in streamed:
                yield f"\n{final}"

    def memory_files(self):
        return [self.home / ".hermes/SOUL.md", *files_under(self.home / ".hermes/memories")]

    async def reminders(self):
        stores = texts([self.home / ".hermes/cron/jobs.json"]).values()
        jobs = [job for store in stores for job in json.loads(store)["jobs"]]
        return [_reminder(job) for job in jobs if job["enabled"] and job["next_run_at"]]


def _reminder(job):
    schedule = job["schedule"] if job["repeat"]["times"] != 1 else {}
    return Reminder(
        f"{job['name']}: {job['prompt']}",
        at=datetime.fromisoformat(job["next_run_at"]),
        every=timedelta(minutes=schedule.get("minutes", 0)),
        cron=schedule.get("expr"),
    )
