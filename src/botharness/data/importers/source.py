"""A peer's folder, and the agents found in it."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from botharness.core.secrets import MASK
from botharness.core.sentences import Sentence
from botharness.data.importers import peers, settings
from botharness.data.importers.agent import Agent
from botharness.data.importers.peers import Peer
from botharness.data.sharing import secret_scan
from botharness.data.sharing.records import SkippedFile

_CONVERSATIONS = re.compile(r"sessions|state\.db.*|state|agents")


@dataclass
class Source:
    peer: Peer
    root: Path
    environment: Mapping[str, str]
    agents: list[Agent] = field(default_factory=list)
    #: What belongs to no one agent.
    skipped: list[SkippedFile] = field(default_factory=list)
    _secrets: set[str] = field(default_factory=set)

    def agent(self, agent_id: str, folder: Path) -> Agent:
        self.agents.append(agent := Agent(agent_id, folder, peers.NAMES[self.peer], self._redact))
        return agent

    def skip(self, what: str, why: str) -> None:
        self.skipped.append(SkippedFile(what, why))

    def learn_secrets(self, *values: object) -> None:
        self._secrets.update(settings.secrets_in(list(values)))

    def place(self, configured: str) -> Path:
        """In a copy of the folder, as from another machine, the settings still name places in the original."""
        filled = re.sub(r"\$\{(\w+)\}", lambda found: self.environment.get(found[1], found[0]), configured.strip())
        parts = re.split(r"[/\\]+", filled)
        for depth, part in enumerate(parts):
            inside = self.root.joinpath(*parts[depth + 1 :])
            if part in (*peers.FOLDERS[self.peer], self.root.name) and os.path.isdir(inside):  # noqa: PTH112
                return inside
        return self.root / peers.expanded(filled, self.environment)

    def skip_the_rest(self, read: Iterable[str], config: Path) -> None:
        """Lists all in the root that gave nothing."""
        used = {*read, *(agent.folder.relative_to(self.root).parts[0] for agent in self.agents if self._holds(agent))}
        if config.exists():
            advice = Sentence("Set up the model, chat apps and MCP servers in Settings.")
            self.skip(
                config.name, Sentence("Settings, and the keys in them, are not imported. {advice}", advice=advice)
            )
        for entry in sorted(self.root.iterdir()):
            name = entry.name.encode(errors="replace").decode() + "/" * entry.is_dir()
            if entry.name in used or entry == config or (entry.is_dir() and not any(entry.iterdir())):
                continue
            if secret_scan.is_secret_file(name):
                self.skip(name, Sentence("Credentials are never imported."))
            elif _CONVERSATIONS.fullmatch(entry.name):
                self.skip(name, Sentence("Conversations and sign-ins are not imported."))
            else:
                self.skip(name, Sentence("It is not a persona, memory, skill or schedule."))

    def _holds(self, agent: Agent) -> bool:
        return agent.folder != self.root and agent.folder.is_relative_to(self.root)

    def _redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return text
