"""nanobot: `config.json`, and a workspace that also holds the jobs."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.data.importers import jobs, settings, workspace
from botharness.data.importers.agent import Agent
from botharness.data.importers.source import Source

CONFIGS = ("config.json",)


class _Defaults(Record, frozen=True):
    workspace: str = "workspace"
    bot_name: str = ""
    disabled_skills: tuple[str, ...] = ()


class _Agents(Record, frozen=True):
    defaults: _Defaults = _Defaults()


class _Heartbeat(Record, frozen=True):
    enabled: bool = True
    interval_s: float = 1800


class _Gateway(Record, frozen=True):
    heartbeat: _Heartbeat = _Heartbeat()


class _Config(Record, frozen=True):
    agents: _Agents = _Agents()
    gateway: _Gateway = _Gateway()


class _Payload(Record, frozen=True):
    kind: str = "agent_turn"
    message: str = ""


class _Job(Record, frozen=True):
    schedule: jobs.Schedule
    payload: _Payload
    name: str = ""


def read(source: Source) -> None:
    file = source.root / "config.json"
    stored = settings.load(file, settings.as_json)
    source.learn_secrets(stored)
    config = settings.shaped(_in_camel_case(stored), _Config, file)
    defaults = config.agents.defaults
    is_bare = not file.exists() and not (source.root / "workspace").is_dir()
    agent = source.agent("main", source.root if is_bare else source.place(defaults.workspace))
    agent.name = defaults.bot_name or "nanobot"
    workspace.gather(agent, "memory/MEMORY.md", read_elsewhere=("skills", "cron"))
    agent.take_skills(agent.folder / "skills", defaults.disabled_skills)

    # Earlier versions kept the jobs beside the settings.
    store = agent.folder / "cron" if (agent.folder / "cron").is_dir() else source.root / "cron"
    jobs.gather(agent, _stored_jobs(store), _Job, lambda job: _add(agent, job))
    checklist = agent.text(agent.folder / "HEARTBEAT.md")
    if workspace.has_tasks("\n".join(re.findall(r"(?ims)^##+ *active tasks.*?$(.*?)(?=^## |\Z)", checklist))):
        jobs.add_heartbeat(
            agent, checklist, config.gateway.heartbeat.interval_s / 60 or 30, is_on=config.gateway.heartbeat.enabled
        )
    elif checklist:
        agent.skip("HEARTBEAT.md", Sentence("It has no active tasks."))
    if not is_bare:
        source.skip_the_rest(["cron"] * (store.parent == source.root), file)


def _stored_jobs(store: Path) -> list[Any]:
    """Changes made while its gateway was down wait in a log beside the jobs."""
    records = settings.jobs_in(settings.load(store / "jobs.json", settings.as_json), store / "jobs.json")
    for line in settings.text(store / "action.jsonl").split("\n"):
        with suppress(ValueError, KeyError, TypeError, AttributeError):  # nanobot passes over such a line too.
            action = settings.as_json(line)
            job = action["params"]
            changed = job["job_id"] if action["action"] == "del" else job["id"]
            records = [each for each in records if each.get("id") != changed] + [job] * (action["action"] != "del")
    return [_in_camel_case(record) for record in records]


def _add(agent: Agent, job: _Job) -> None:
    if job.payload.kind != "agent_turn":
        raise jobs.unsupported(Sentence("It is nanobot's own maintenance job."))
    jobs.add(agent, job.name, job.payload.message, job.schedule.cadence(seconds_at=5))


def _in_camel_case(value: Any) -> Any:
    """nanobot takes a key in either spelling."""
    if not isinstance(value, dict):
        return value
    return {re.sub("_(.)", lambda found: found[1].upper(), key): _in_camel_case(inner) for key, inner in value.items()}
