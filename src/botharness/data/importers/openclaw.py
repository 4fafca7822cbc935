"""OpenClaw: JSON5 settings that list the agents, and a workspace for each."""

import re
from pathlib import Path
from typing import Any

from msgspec import field

from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.data.importers import openclaw_jobs, settings, workspace
from botharness.data.importers.agent import Agent
from botharness.data.importers.source import Source

CONFIGS = ("openclaw.json", "clawdbot.json", "moltbot.json")

_MOST_INCLUDES = 10
#: A label, then its value on the same line or indented on the next.
_FACT = re.compile(r"(?im)^[-* ]*(name|creature|vibe|theme|emoji)[*_]*:[*_]*[ \t]*(?:\n[ \t]+(?![-*] ))?(\S.*)")


class _Identity(Record, frozen=True):
    name: str = ""
    theme: str = ""


class _Entry(Record, frozen=True):
    id: str = "main"
    default: bool = False
    name: str = ""
    workspace: str = ""
    identity: _Identity = _Identity()
    heartbeat: dict[str, Any] | None = None


class _Agents(Record, frozen=True):
    defaults: _Entry = _Entry()
    entries: dict[str, _Entry] = field(default_factory=dict)
    #: The earlier form of `entries`.
    listed: list[_Entry] = field(default_factory=list, name="list")


class _Skill(Record, frozen=True):
    enabled: bool = True


class _Load(Record, frozen=True):
    extra_dirs: tuple[str, ...] = ()


class _Skills(Record, frozen=True):
    entries: dict[str, _Skill] = field(default_factory=dict)
    load: _Load = _Load()


class _Cron(Record, frozen=True):
    store: str = ""


class _Config(Record, frozen=True):
    agents: _Agents = field(default_factory=_Agents)
    skills: _Skills = field(default_factory=_Skills)
    cron: _Cron = _Cron()


def read(source: Source) -> None:
    root = source.root
    file = next((root / name for name in CONFIGS if (root / name).exists()), root / CONFIGS[0])
    stored = _with_includes(settings.load(file, settings.as_json5), file, 0)
    config = settings.shaped(stored, _Config, file)
    source.learn_secrets(stored, settings.variables(root / ".env"))
    entries = config.agents.entries or {entry.id: entry for entry in config.agents.listed} or _found_in(root)
    entries = {name.strip().lower(): entry for name, entry in entries.items()}
    first = next(
        (name for name, entry in entries.items() if entry.default), "main" if "main" in entries else next(iter(entries))
    )
    is_bare = not file.exists() and not (root / "workspace").is_dir() and len(entries) == 1
    off = {name for name, skill in config.skills.entries.items() if not skill.enabled}
    store = Path(config.cron.store or "cron/jobs.json")
    jobs = openclaw_jobs.load(source, source.place(str(store.parent)) / store.name)

    for name, entry in entries.items():
        folder = root if is_bare else _workspace(source, config.agents, name, entry, is_first=name == first)
        if not folder.is_dir():
            source.skip(
                Sentence("The agent {name}", name=name),
                Sentence("Its workspace, {folder}, is not there.", folder=folder),
            )
            continue
        agent = source.agent(name, folder)
        _read_workspace(agent, entry)
        personal = [root.parent / ".agents/skills"] * (root.name == ".openclaw")
        shared = [*personal, root / "skills", root / "agents" / name / "agent/workshop-skills"]
        places = [
            folder / "skills",
            folder / ".agents/skills",
            *shared,
            *map(source.place, config.skills.load.extra_dirs),
        ]
        for place in dict.fromkeys(places):
            agent.take_skills(place, off)
        heartbeat = (config.agents.defaults.heartbeat or {}) | (entry.heartbeat or {})
        # Once any agent has heartbeat settings of its own, only such agents have a heartbeat.
        beats = entry.heartbeat is not None or all(each.heartbeat is None for each in entries.values())
        openclaw_jobs.gather(agent, [job for job in jobs if (job.agent_id or first) == name], heartbeat, is_on=beats)
    imported = {agent.id for agent in source.agents}
    for job in jobs:
        if (job.agent_id or first) not in imported:
            source.skip(
                Sentence("A schedule of {agent_id}", agent_id=job.agent_id or first),
                Sentence("That agent is not there."),
            )
    if not is_bare:
        source.skip_the_rest(("skills", "cron"), file)


def _found_in(root: Path) -> dict[str, _Entry]:
    """For settings that list no agent, or are missing, as from a backup that left them out."""
    further = sorted(
        file.parent.name for name in ("SOUL.md", "AGENTS.md") for file in root.glob(f"workspace-?*/{name}")
    )
    return {"main": _Entry()} | {name.removeprefix("workspace-"): _Entry(workspace=name) for name in further}


def _workspace(source: Source, agents: _Agents, name: str, entry: _Entry, *, is_first: bool) -> Path:
    if entry.workspace:
        return source.place(entry.workspace)
    usual = source.place(agents.defaults.workspace or source.environment.get("OPENCLAW_WORKSPACE_DIR") or "workspace")
    own = [usual / name] * bool(agents.defaults.workspace) + [source.root / f"workspace-{name}"]
    is_alone = len(agents.entries) + len(agents.listed) <= 1
    # Versions differ on whether the first of several agents has the usual workspace. The oldest had ~/clawd.
    places = [usual, source.root.parent / "clawd"] if is_alone else own + [usual] * is_first
    return next(filter(Path.is_dir, places), places[0])


def _read_workspace(agent: Agent, entry: _Entry) -> None:
    found = _FACT.findall(agent.text(agent.folder / "IDENTITY.md"))
    facts = {
        label.title(): value.strip("*_ ") for label, value in found if not re.fullmatch(r"[*_ ]*\(.*\)[*_ ]*", value)
    }
    # Onboarding gives the first agent its id as its name.
    names = (entry.identity.name, facts.get("Name"), entry.name, agent.id)
    agent.name = next((name for name in names if name and name != "main"), "OpenClaw")
    agent.description = entry.identity.theme or facts.get("Theme") or facts.get("Creature", "")
    identity = "\n".join(f"- {label}: {value}" for label, value in facts.items() if value)
    workspace.gather(
        agent, "MEMORY.md", read_elsewhere=("skills", ".agents"), identity=identity and f"## Identity\n\n{identity}"
    )
    if (agent.folder / "MEMORY.md").exists():
        agent.notes.append(
            Sentence("OpenClaw kept MEMORY.md out of group chats. A Bot has one Memory in all of its Channels.")
        )


def _with_includes(value: Any, file: Path, depth: int) -> Any:
    """`$include` stands for the content of one or more files. The keys beside it win."""
    if isinstance(value, list):
        return [_with_includes(inner, file, depth) for inner in value]
    if not isinstance(value, dict):
        return value
    named, merged = value.get("$include", []), None
    for name in named if isinstance(named, list) else [named]:
        if depth == _MOST_INCLUDES or not (other := file.parent / str(name)).is_file():
            raise settings.broken(file, f"it includes {name}, which is missing or includes it in turn")
        merged = _merged(merged, _with_includes(settings.load(other, settings.as_json5), other, depth + 1))
    own = {key: _with_includes(inner, file, depth) for key, inner in value.items() if key != "$include"}
    return _merged(merged, own) if own or merged is None else merged


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _merged(under.get(key), inner) for key, inner in over.items()}
    return under + over if isinstance(under, list) and isinstance(over, list) else over
