"""Sets the demo up in a temporary folder, through the same bridge that the web app uses, and clears it away."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from botharness.cli.demo import project
from botharness.cli.demo.director import Director
from botharness.cli.demo.story import ENGINEER, LEAD, REQUEST, WRITER, Story
from botharness.client import Client
from botharness.testing import ScriptedModel, running_host

#: The web app shows its label for as long as this is the model.
_MODEL = "compatible:scripted-demo"
#: No key or proxy of the person's gets into the demo.
_PASSED = ("PATH", "HOME", "LANG", "BOTHARNESS_SANDBOX")

_TEAM = {
    LEAD: ("Lead", "Hands out the work and keeps you posted."),
    ENGINEER: ("Engineer", "Finds faults and fixes them, with tests."),
    WRITER: ("Writer", "Turns figures into words that people read."),
}


@dataclass(frozen=True)
class Demo:
    host: Client
    story: Story
    folder: Path

    def link(self) -> str:
        """Signs one browser in, at the Group."""
        return f"{self.host.login_url()}#/channel/{self.story.group_id}"

    def begin(self) -> None:
        """Asks for the job, in the Human's name."""
        mention = {"botSlug": self.story.slugs[LEAD], "label": LEAD, "start": 0, "end": len(LEAD) + 1}
        self.host.call("channelSend", channelId=self.story.group_id, body=f"@{LEAD} {REQUEST}", mentions=[mention])


@contextmanager
def running_demo(*, port: int = 0, pace: float = 1) -> Iterator[Demo]:
    with TemporaryDirectory(prefix="botharness-demo-") as temporary, ScriptedModel() as model:
        root = Path(temporary).resolve()
        project.create(folder := root / "corner-cafe")
        environment = {name: os.environ[name] for name in _PASSED if name in os.environ} | model.environment
        environment |= {"BOTHARNESS_MODEL": _MODEL, "BOTHARNESS_CONTEXT_TOKENS": "200000"}
        with running_host(root / "profile", environment, port=port) as host:
            story = _cast(host, folder)
            model.script = Director(story, pace)
            yield Demo(host, story, folder)


def _cast(host: Client, folder: Path) -> Story:
    slugs = {}
    for name, (role, description) in _TEAM.items():
        persona = f"You are the {role.lower()} of a small team. {description}"
        bot = host.call("create", displayName=name, roles=[role], description=description, persona=persona)["bot"]
        slugs[name] = bot["slug"]
        host.call("channelDm", slug=bot["slug"])
    grant = host.call("grantCreate", slug=slugs[ENGINEER], path=str(folder))["grant"]
    group = host.call("channelCreate", name="Corner Café", members=list(slugs.values()))["channel"]
    # So that whatever the person says there is answered, with or without a mention.
    host.call("channelGroupWakeSet", channelId=group["id"], slug=slugs[LEAD], mode="all")
    return Story(group["id"], grant["id"], slugs)
