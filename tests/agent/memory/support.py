"""Git as a person runs it, and a remote on this machine."""

import os
import ssl
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support import lay_out

ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_OPTIONAL_LOCKS": "0"}


def git(folder, *arguments, check=True):
    command = ["git", "-C", folder, "-c", "user.name=Owner", "-c", "user.email=owner@example.com", *arguments]
    return subprocess.run(command, env=ENVIRONMENT, check=check, capture_output=True, text=True).stdout.rstrip()


def commit(folder, contents, message="Change"):
    lay_out(folder, contents)
    git(folder, "add", "--all")
    git(folder, "commit", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def history(chat):
    return chat.host.call("memoryRecoveryHistory", slug=chat.slug)["checkpoints"]


def restore(chat, checkpoint, current=None):
    current = current or history(chat)[0]
    return chat.host.call(
        "memoryRestore", slug=chat.slug, checkpointId=checkpoint["id"], expectedCurrentId=current["id"]
    )


def store_of(chat):
    return chat.memory.with_name("checkpoints")


def state_of(folder):
    """Everything that a restore must bring back."""
    found = (path for path in folder.rglob("*") if ".git" not in path.parts and (path.is_symlink() or path.is_file()))
    files = {
        str(path.relative_to(folder)): path.readlink() if path.is_symlink() else path.read_bytes() for path in found
    }
    return files, git(folder, "status", "--porcelain", "--branch"), git(folder, "rev-parse", "HEAD")


class Remote:
    """A bare repository behind a stand-in for `ssh`, which runs the server's side of Git here."""

    def __init__(self, folder: Path):
        self.bare, self.work, self.calls = folder / "remote.git", folder / "work", folder / "calls"
        self.url = f"git@example.invalid:{self.bare}"
        self.ssh = folder / "ssh"
        self.ssh.write_text(f'#!/bin/sh\necho "$2" >> {self.calls}\nexec sh -c "$2"\n')
        self.ssh.chmod(0o755)
        git(folder, "init", "--bare", "--initial-branch=main", self.bare)
        git(folder, "init", "--initial-branch=main", self.work)

    @property
    def environment(self):
        return {"GIT_SSH": str(self.ssh), "GIT_SSH_VARIANT": "simple"}

    @contextmanager
    def over_https(self, certificate):
        """Yields its URL on loopback, in Git's plain-file protocol, under a certificate made here."""
        git(self.bare, "update-server-info")
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
        files = ["-keyout", key := certificate.with_suffix(".key"), "-out", certificate]
        subprocess.run(["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1", *files], check=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=self.bare)) as server:
            server.socket = context.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            try:
                yield f"https://127.0.0.1:{server.server_port}/."
            finally:
                server.shutdown()

    def publish(self, contents, branch="main"):
        git(self.work, "pull", self.bare, branch, check=False)
        commit(self.work, contents)
        git(self.work, "push", self.bare, f"HEAD:refs/heads/{branch}")
