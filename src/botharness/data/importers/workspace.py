"""The Markdown that makes an agent. A peer puts five or six such files in its prompt; a Bot has two. This blocks."""

import hashlib
import re
from collections.abc import Container
from pathlib import Path

from botharness.bots.soul.core_files import BUDGETS, MEMORY, SOUL
from botharness.core.sentences import Sentence
from botharness.core.text import one_line
from botharness.data.importers.agent import Agent

#: The start of the SHA-256 of each blank AGENTS.md, USER.md and MEMORY.md, with its white space collapsed.
_BLANK_FORMS = {"3745b875c74841d5", "41e823430200869e", "94dedeb3b0ccb563", "cdf46102b0393fa6", "a7a0835e8879a960"}
_RULES = ("AGENTS.md", "TOOLS.md")
_RITUALS = ("BOOT.md", "BOOTSTRAP.md")
_MERGED = (SOUL, MEMORY, "USER.md", "HEARTBEAT.md")


def gather(agent: Agent, memory_file: str, *, read_elsewhere: Container[str], identity: str = "") -> None:
    """For the layout that OpenClaw and nanobot share."""
    entries = {entry.name: entry for entry in sorted(agent.folder.iterdir())}
    remembered = agent.folder / memory_file
    if memory_file == MEMORY and MEMORY not in entries and "memory.md" in entries:
        remembered = entries.pop("memory.md")
    for name, entry in entries.items():
        if name in read_elsewhere or (name in _MERGED and (name != MEMORY or entry == remembered)):
            continue
        if name in _RITUALS:
            agent.skip(entry, Sentence("It is for {peer_name}'s own start-up.", peer_name=agent.peer_name))
        elif name in _RULES:
            if text := filled_in(agent, entry):
                agent.write(name, text)
        elif name == MEMORY:
            agent.take(entry, "notes/MEMORY.md")
        elif name == "memory" and entry.is_dir():
            for child in sorted(entry.iterdir()):
                if child.name.startswith("."):
                    agent.skip(child, Sentence("It is {peer_name}'s own bookkeeping.", peer_name=agent.peer_name))
                elif child != remembered:
                    agent.take(child, f"memory/{child.name}", entry.resolve())
        elif entry.suffix.lower() == ".md":
            agent.take(entry, name)
        elif name.startswith("."):
            agent.skip(entry, Sentence("Hidden files and Git history are not imported."))
        else:
            agent.skip(
                entry, Sentence("It is not a persona, memory or skill. Grant the Bot a folder to work on such files.")
            )

    rules = " and ".join(name for name in _RULES if name in agent.files)
    pointer = (
        f"Your working rules from {agent.peer_name} are in {rules} in your Memory. Read them before a piece of work. "
        f"Where they name {agent.peer_name}'s tools, use your own."
    )
    persona = [agent.text(agent.folder / SOUL), identity, pointer * bool(rules)]
    write_core(agent, persona, filled_in(agent, agent.folder / "USER.md"), filled_in(agent, remembered))


def write_core(agent: Agent, persona: list[str], user: str, memory: str) -> None:
    """What is known of the Human comes first, since the prompt cuts a long file at its end."""
    index = "Older notes are in memory/." * any(path.startswith("memory/") for path in agent.files)
    if user and not user.startswith("#"):
        user = f"# The Human\n\n{user}"
    if user and memory and not memory.startswith("#"):
        memory = f"# Notes\n\n{memory}"
    for name, parts in ((SOUL, persona), (MEMORY, [index, user, memory])):
        agent.write(name, text := "\n\n".join(filter(None, parts)))
        if len(text) > BUDGETS[name]:
            agent.notes.append(
                Sentence(
                    "{name} has {count:,} characters. The prompt holds the first {budgets:,}, and the Bot reads the "
                    "rest when it needs to.",
                    name=name,
                    count=len(text),
                    budgets=BUDGETS[name],
                )
            )


def filled_in(agent: Agent, file: Path) -> str:
    text = agent.text(file)
    if hashlib.sha256(one_line(text).encode()).hexdigest()[:16] in _BLANK_FORMS:
        agent.skip(file, Sentence("It is still as {peer_name} made it.", peer_name=agent.peer_name))
        return ""
    return text


def has_tasks(checklist: str) -> bool:
    """Whether a HEARTBEAT.md is more than headings, comments, fences and empty bullets."""
    lines = re.sub(r"(?s)<!--.*?(-->|\Z)", "", checklist).splitlines()
    return any(not re.fullmatch(r"#.*|```\w*|[-*+]*\s*(\[[ xX]?\])?", line.strip()) for line in lines)
