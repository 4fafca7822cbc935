"""No generated value says where to connect, what to run, or which folder to use. Fields are known by their names."""

import json
import re

from benchmarks.fuzz import values

_PATH = re.compile(r"(^|_)(paths?|folder|file|home|workdir|pattern|glob)$")
_URL = re.compile(r"(?<!data)_url$|^url$")
_COMMANDS = ["true", "false", "echo tea", "printf '\\0\\377'", "ls", "", " ", "echo \0", "echo '"]


def pinned(value, scene, kind_of, kind=""):
    if isinstance(value, list):
        return [pinned(each, scene, kind_of, kind) for each in value]
    if isinstance(value, dict):
        if kind == "credentials":
            return scene.slack.credentials | scene.random.choice([{}, {}, {"bot_token": values.text(scene.random)}])
        value = {name: pinned(each, scene, kind_of, kind_of(name)) for name, each in value.items()}
        # Left out, the address would be the provider's own.
        if "provider" in value and "slug" not in value:
            is_model = value["provider"] in ("compatible", "unknown")
            value["baseUrl"] = scene.world.model.base_url if is_model else scene.world.site.url
        return value
    if not isinstance(value, str):
        return value
    return scene.random.choice(choices) if (choices := _choices(kind, value, scene)) else value


def _choices(kind, value, scene):
    world = scene.world
    if kind == "git_url":
        return [f"{world.github.web_url}/fuzz/{name}.git" for name in ("notes", "absent")] + ["", "-"]
    if _URL.search(kind):
        return [f"{world.site.url}/page"] * 2 + [f"{world.site.url}/{value}", f"http://{world.closed}/", ""]
    if _PATH.search(kind):
        below = value.replace("..", "__").replace(":", "_").lstrip("/~ \t\r\n")
        if kind == "home":
            return [f"{world.folder}/restored/{below}"]
        ours = ["notes/a.md", "notes/a.md", "notes", "SOUL.md", *(f"{scene.granted}/{end}" for end in ("notes", below))]
        return [str(world.peer), str(world.peer), below] if kind == "folder" else [*ours, below, below]
    match kind:
        case "address" | "hosts" | "site" | "sites":
            return [world.closed, "", ":"]
        case "command" | "program":
            return _COMMANDS
        case "provider" if value not in ("brave", "searxng", "tavily"):
            return ["compatible"] * 4 + ["unknown"]
        case "platform":
            return ["slack"] * 4 + ["unknown"]
        case "target" if value in ("local", "private"):
            return ["container"]
        case "place":
            return ["local", "unknown"]
        case "config":
            return [json.dumps({"mcpServers": {value: world.servers["dead"] | {"env": {value: value}}}}), "", "{"]
    return None
