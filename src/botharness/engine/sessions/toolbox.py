"""A role's tools: which are shown, how a call finds its tool, and what the model gets back."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec

from botharness.core.errors import InvalidInput, Refusal
from botharness.core.feature import Feature
from botharness.core.tool import Tool
from botharness.engine.sessions.hooks import Family, ToolSource
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.waits import Approval
from botharness.models.interface import Call, Image, ToolSpec

UNKNOWN_TOOL = "unknown-tool"
#: A small model that is unsure takes the earlier tool, so the order decides much of what it gets done. Measure a change
#: with `benchmarks.tasks`. Tools that are not named here come last.
_ORDER = (
    *("bash", "add_to_memory", "read", "grep", "edit", "write", "web_search", "set_reminder", "web_fetch"),
    *("channel_send", "delegate", "sleep", "recall", "tool_help"),
)


class ToolCall(msgspec.Struct):
    """What a tool knows of the call that it serves."""

    session: Session
    toolbox: "Toolbox"
    call: Call
    #: The tool that runs, which `call` may name otherwise, as it does an MCP server's.
    tool: str
    #: How many characters of result the prompt has room for. Any excess is spilled to a file.
    room: int
    #: What a person allowed, when the call is being run again after asking.
    approved: Approval | None = None
    #: Then, too, where the work began. The Session may be busy with something else by now.
    origin: str | None = None
    #: What the Human last wrote, if this Turn began with a plain message of theirs.
    request: str = ""
    ends_turn: bool = False
    declared: list[ToolSpec] = []

    def declare(self, *specs: ToolSpec) -> None:
        """The model is shown these tools from its next request on."""
        self.declared += specs

    def declare_in_full(self) -> None:
        """For a result that tells the model to use one of this tool's rarer arguments."""
        self.declare(spec_of(self.toolbox.tools[self.tool]))

    def end_turn(self) -> None:
        """The Turn ends after this step, unless another call in it fails."""
        self.ends_turn = True


class WithImages(NamedTuple):
    """A tool's result, when the model should also see pictures."""

    text: str
    images: tuple[Image, ...]


class Outside(Exception):
    """Raised by a plain function that turns out to have slow work to do, which no transaction can wait for.

    What it wrote is undone, and `work` is run as a coroutine with effects would be.
    """

    def __init__(self, work: Callable[[], Awaitable[object]]) -> None:
        super().__init__()
        self.work = work


class Toolbox:
    def __init__(self, tools: Iterable[Tool]) -> None:
        self.tools = {tool.name: tool for tool in tools}
        in_order = dict.fromkeys(name for name in (*_ORDER, *self.tools) if name in self.tools)
        self.everyday = [self.tools[name] for name in in_order if self.tools[name].family is None]
        self.names_by_family: dict[str, list[str]] = {}
        for tool in self.tools.values():
            if tool.family and tool.listed:
                self.names_by_family.setdefault(tool.family, []).append(tool.name)

    @cached_property
    def families(self) -> list[Family]:
        by_family = self.names_by_family.items()
        return [Family(family, [spec_of(self.tools[name]) for name in names]) for family, names in by_family]

    def visible(self) -> list[ToolSpec]:
        return [_without_rare(tool) for tool in self.everyday]

    def prepare(self, call: Call, sources: Sequence[ToolSource]) -> tuple[Tool, msgspec.Struct]:
        if call.flaw:
            raise InvalidInput(f"Nothing was run. {call.flaw}")
        name, arguments = call.name.removeprefix("functions."), msgspec.json.decode(call.arguments)
        for source in sources:
            name, arguments = source.redirect(name, arguments) or (name, arguments)
        if name not in self.tools:
            everyday = ", ".join(tool.name for tool in self.everyday)
            raise Refusal(UNKNOWN_TOOL, f"You have no tool {name!r}. Use one of: {everyday}.")
        return self.tools[name], self.tools[name].parse(arguments)


class Toolboxes(dict[str, Toolbox]):
    """By role."""

    def __init__(self, features: Iterable[Feature]) -> None:
        tools: dict[str, list[Tool]] = {}
        for feature in features:
            for module, roles in feature.tools.items():
                for role in roles:
                    tools.setdefault(role, []).extend(Tool.declared_in(module))
        super().__init__({role: Toolbox(held) for role, held in tools.items()})


def spec_of(tool: Tool) -> ToolSpec:
    return ToolSpec(name=tool.name, description=tool.description, parameters=tool.parameters)


def _without_rare(tool: Tool) -> ToolSpec:
    """And without limits, which a refusal tells."""
    usual = {
        name: {key: value for key, value in schema.items() if key in ("type", "enum", "items", "description")}
        for name, schema in tool.parameters["properties"].items()
        if name not in tool.rare
    }
    return ToolSpec(tool.name, tool.description.partition("\n")[0], tool.parameters | {"properties": usual})
