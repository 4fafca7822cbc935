"""A scripted Bot with Computer Access, and the Human in its viewer."""

import re
from contextlib import asynccontextmanager

import aiohttp

from botharness.testing import wait_for
from tests.tools.browser.surfer import Surfer

#: Keeps each line that is typed, then shows it in capitals and renames its window. So the result is its own doing.
_NOTES = r"""while IFS= read -r line; do
    printf '%s\n' "$line" >> "$0"; echo "SAVED $line" | tr a-z A-Z; printf '\033]0;Saved %s\007' "$(wc -l < "$0")"
done"""


def terminal(script, *arguments, title="Notes"):
    look = ["-u8", "-T", title, "-fa", "DejaVu Sans Mono", "-fs", "14", "-bg", "white", "-fg", "black"]
    return {"program": "xterm", "arguments": [*look, "-geometry", "60x12", "-e", "bash", "-c", script, *arguments]}


def notes(file="notes.txt", title="Notes"):
    return terminal(_NOTES, str(file), title=title)


def window(seen, title):
    """Its id and its middle."""
    number, width, height, x, y = map(int, re.search(rf'(\d+) "{title}" (\d+)x(\d+) at (\d+),(\d+)', seen).groups())
    return number, {"x": x + width // 2, "y": y + height // 2}


def written(file):
    return wait_for(lambda: file.exists() and file.read_text())


class Operator(Surfer):
    uses = "computer"

    def power(self):
        return self.host.call("computerStatus")["state"]

    def session(self):
        return aiohttp.ClientSession(self.host.url, headers={"Authorization": f"Bearer {self.host.token}"})

    @asynccontextmanager
    async def viewer(self):
        address = f"/api/botharness/hands/view?hand=computer&slug={self.slug}"
        async with self.session() as session, session.ws_connect(address) as socket:
            yield socket

    async def files(self, archive=None):
        """Exports, or imports `archive`."""
        verb = "GET" if archive is None else "POST"
        async with (
            self.session() as session,
            session.request(verb, "/api/botharness/computer/files", data=archive) as r,
        ):
            return await (r.json() if r.content_type == "application/json" else r.read())
