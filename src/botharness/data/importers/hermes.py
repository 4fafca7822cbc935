"""Hermes: one home folder for the default agent, and one like it under `profiles/` for each other."""

import hashlib
import re
from pathlib import Path

import msgspec

from botharness.agent.schedules.cadence import Cadence
from botharness.core import time_zone
from botharness.core.sentences import Sentence
from botharness.data.importers import jobs, settings, workspace
from botharness.data.importers.agent import Agent
from botharness.data.importers.source import Source

CONFIGS = ("config.yaml",)

_READ = ("SOUL.md", "memories", "skills", "cron", "profiles", "profile.yaml")


class _Skills(msgspec.Struct, frozen=True):
    disabled: list[str] | str = []
    external_dirs: list[str] | str = []


class _Config(msgspec.Struct, frozen=True):
    timezone: str = ""
    skills: _Skills = msgspec.field(default_factory=_Skills)


class _About(msgspec.Struct, frozen=True):
    description: str = ""


class _Schedule(msgspec.Struct, frozen=True):
    kind: str
    expr: str = ""
    minutes: float = 0
    run_at: str = ""


class _Repeat(msgspec.Struct, frozen=True):
    times: int = 0
    completed: int = 0


class _Job(msgspec.Struct, frozen=True):
    schedule: _Schedule
    name: str = ""
    prompt: str = ""
    skills: list[str] | str = []
    skill: str = ""
    model: str = ""
    script: str = ""
    workdir: str = ""
    context_from: list[str] | str = []
    state: str = ""
    repeat: _Repeat = _Repeat()


def read(source: Source) -> None:
    is_profile = source.root.parent.name == "profiles"
    _read_home(source, source.root.name if is_profile else "default", source.root)
    source.skip_the_rest(_READ, source.root / "config.yaml")
    for folder in sorted((source.root / "profiles").glob("[!.]*/")):
        agent = _read_home(source, folder.name, folder)
        rest = Source(source.peer, folder, source.environment)
        rest.skip_the_rest(_READ, folder / "config.yaml")
        agent.skipped += rest.skipped


def _read_home(source: Source, name: str, home: Path) -> Agent:
    stored, variables = settings.load(home / "config.yaml", settings.as_yaml), settings.variables(home / ".env")
    config = settings.shaped(stored, _Config, home / "config.yaml")
    source.learn_secrets(stored, variables)
    agent = source.agent(name, home)
    agent.name = "Hermes" if name == "default" else name.replace("-", " ").title()
    about = settings.shaped(settings.load(home / "profile.yaml", settings.as_yaml), _About, home / "profile.yaml")
    agent.description = agent.without_secrets("profile.yaml", about.description)

    for entry in sorted((home / "memories").glob("*")):
        if entry.name not in ("USER.md", "MEMORY.md") and entry.suffix != ".lock":
            agent.take(entry, f"memory/{entry.name}", entry.parent.resolve())
    user, memory = (_as_list(agent.text(home / "memories" / file)) for file in ("USER.md", "MEMORY.md"))
    workspace.write_core(agent, [agent.text(home / "SOUL.md")], user, memory)

    lines = settings.text(home / "skills/.bundled_manifest").split()
    stock = {skill: digest for skill, _, digest in (line.partition(":") for line in lines)}
    off = _listed(config.skills.disabled)
    agent.take_skills(home / "skills", off, lambda skill, folder: skill in stock and stock[skill] == _digest(folder))
    for folder in _listed(config.skills.external_dirs):
        agent.take_skills(source.place(folder), off)

    file, zone = home / "cron/jobs.json", (variables.get("HERMES_TIMEZONE") or config.timezone).strip()
    records = settings.jobs_in(settings.load(file, settings.as_json), file)
    jobs.gather(agent, records, _Job, lambda job: _add(agent, job, zone or time_zone.of_host()))
    if any((home / "cron/output").glob("*")):
        agent.skip(home / "cron/output", Sentence("The results of earlier runs are not imported."))
    return agent


def _add(agent: Agent, job: _Job, zone: str) -> None:
    schedule = job.schedule
    if job.script:
        raise jobs.runs_a_program()
    if job.state == "completed":
        raise jobs.unsupported(Sentence("It has finished."))
    if schedule.kind == "cron":
        cadence = jobs.cron(schedule.expr, zone, seconds_at=5)
    elif schedule.kind == "once":
        cadence = Cadence(at=schedule.run_at, time_zone=zone)
    else:
        cadence = jobs.every(schedule.minutes)
    skills = [f"Use the skill {name}." for name in _listed(job.skills or job.skill)]
    jobs.add(agent, job.name or job.prompt, "\n".join([*skills, job.prompt]), cadence, model=job.model)
    title = agent.schedules[-1].title
    if job.repeat.times and not cadence.at:
        agent.notes.append(
            Sentence(
                "“{title}” had {times} runs left. Here it has no end.",
                title=title,
                times=job.repeat.times - job.repeat.completed,
            )
        )
    if job.workdir:
        agent.notes.append(
            Sentence(
                "“{title}” ran in {workdir}. Grant the Bot that folder, and name it in the prompt.",
                title=title,
                workdir=job.workdir,
            )
        )
    if job.context_from:
        agent.notes.append(Sentence("“{title}” was given other jobs' output. Here it is not.", title=title))


def _as_list(entries: str) -> str:
    items = [entry.strip() for entry in re.split(r"(?m)^§[ \t]*$", entries) if entry.strip()]
    return "\n".join("- " + item.replace("\n", "\n  ") for item in items)


def _listed(value: list[str] | str) -> list[str]:
    return [value] * bool(value) if isinstance(value, str) else value


def _digest(folder: Path) -> str:
    """As Hermes records it for a skill that it installed, to tell later whether it was changed."""
    digest = hashlib.md5(usedforsecurity=False)
    for file in sorted(folder.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(bytes(file.relative_to(folder)) + file.read_bytes())
    return digest.hexdigest()
