"""Radicale on loopback, and a server of iCalendar links."""

import subprocess
import sys
import threading
from base64 import b64encode
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from urllib.request import ProxyHandler, Request, build_opener

from botharness.testing import wait_for
from tests.tools.accounts.servers import PASSWORD, free_port, is_listening

USERS = [f"ada{number}@example.org" for number in range(10)]


@contextmanager
def running_radicale(folder):
    """Yields a function that gives a new user's `Diary`."""
    (folder / "users").write_text("".join(f"{user}:{PASSWORD}\n" for user in USERS))
    port, users = free_port(), iter(USERS)
    (folder / "config").write_text(
        f"[server]\nhosts = 127.0.0.1:{port}\n[storage]\nfilesystem_folder = {folder}/data\n[logging]\nlevel = error\n"
        f"[auth]\ntype = htpasswd\nhtpasswd_filename = {folder}/users\nhtpasswd_encryption = plain\ndelay = 0\n"
    )
    with subprocess.Popen([sys.executable, "-m", "radicale", "--config", folder / "config"]) as process:
        try:
            wait_for(lambda: is_listening(port), seconds=60)
            yield lambda: Diary(f"http://127.0.0.1:{port}", next(users))
        finally:
            process.terminate()


class Diary:
    """A user's calendar, as their own calendar app sees it."""

    def __init__(self, url, user):
        self.form = {"name": "Personal", "url": url, "username": user, "password": PASSWORD}
        self._request("MKCALENDAR")

    def give_to(self, chat):
        give(chat, **self.form)
        return self

    def put(self, *events):
        self._request("PUT", f"{token_hex(4)}.ics", ics(*events).encode())

    @property
    def text(self):
        return self._request("GET").decode()

    def _request(self, verb, name="", body=None):
        user = self.form["username"]
        headers = {"Authorization": f"Basic {b64encode(f'{user}:{PASSWORD}'.encode()).decode()}"}
        request = Request(f"{self.form['url']}/{user}/home/{name}", body, headers, method=verb)
        with build_opener(ProxyHandler({})).open(request) as response:
            return response.read()


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def give(chat, **form):
    account_id = chat.host.call("calendarAccountSave", **form)["accountId"]
    chat.host.call("accountEnable", slug=chat.slug, accountId=account_id, enabled=True)


def ics(*events):
    """Each event is its lines, with | between them."""
    parts = [f"BEGIN:VEVENT|DTSTAMP:20300101T000000Z|{each}|END:VEVENT" for each in events]
    return "|".join(["BEGIN:VCALENDAR|VERSION:2.0|PRODID:-//Test//EN", *parts, "END:VCALENDAR|"]).replace("|", "\r\n")
