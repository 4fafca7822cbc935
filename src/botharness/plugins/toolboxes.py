"""Adds plugins' tools to every role's own."""

from botharness.core import plugins
from botharness.core.regex import lazy_regex
from botharness.core.tool import Tool
from botharness.engine.sessions.toolbox import Toolbox, Toolboxes

#: What every provider takes as a function's name. `mcp__` names belong to MCP servers.
_NAME = lazy_regex(r"(?!mcp__)[A-Za-z0-9_]{1,64}")


def with_plugins(built_in: Toolboxes) -> Toolboxes:
    added: dict[str, Tool] = {}

    def accept(tool: Tool) -> str:
        if tool.name in added or any(tool.name in toolbox.tools for toolbox in built_in.values()):
            raise ValueError(f"the name {tool.name!r} is taken")
        if not (_NAME.fullmatch(tool.name) and tool.family and tool.description):
            raise ValueError(f"{tool.name!r} needs a family, a docstring and a name in ASCII")
        # A signature that has no schema would otherwise fail every `tool_help`.
        _ = tool.parameters, tool.needs
        added[tool.name] = tool
        return tool.name

    plugins.offer("tools", Tool, accept)
    if not added:
        return built_in
    extended = Toolboxes([])
    extended.update({role: Toolbox([*box.tools.values(), *added.values()]) for role, box in built_in.items()})
    return extended
