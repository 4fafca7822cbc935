"""What a script is made of. A scene yields one tool call at a time, and is sent that call's real result."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

from botharness.core.text import fence_for


class Step(NamedTuple):
    tool: str
    arguments: dict[str, Any]


Scene = Generator[Step, str, None]


@dataclass(frozen=True)
class InboxItem:
    """An inbox item, as the model is shown it."""

    labels: dict[str, str]
    body: str

    @property
    def kind(self) -> str:
        return self.labels["kind"]

    @property
    def is_from_human(self) -> bool:
        return self.kind == "human-dm" or self.labels.get("from") == "human"

    def answer(self, body: str) -> Step:
        return say(body, channel_id=self.labels.get("channel"))


def use(tool: str, /, **arguments: Any) -> Step:
    return Step(tool, arguments)


def say(body: str, **arguments: Any) -> Step:
    return use("channel_send", body=body, **arguments)


def is_refusal(result: str) -> bool:
    return result.startswith('{"error":')


def fenced(text: str) -> str:
    """As a Markdown code block that the text cannot close."""
    fence = fence_for(text)
    return f"{fence}\n{text.strip() or '(no output)'}\n{fence}"


def remember(fact: str) -> Scene:
    """Adds a line to MEMORY.md and commits it."""
    known = yield from recall()
    yield use("write", path="MEMORY.md", content="".join(f"{line}\n" for line in [*known, f"- {fact}"]))
    yield use("bash", command="git commit -qm 'Remember what the Human said' MEMORY.md")


def recall() -> Generator[Step, str, list[str]]:
    """The lines of MEMORY.md."""
    page = yield use("read", path="MEMORY.md")
    return [] if is_refusal(page) or page == "[The file is empty.]" else page.splitlines()
