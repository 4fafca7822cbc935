"""OpenClaw's gateway, over its WebSocket. Onboarding is not run, so its workspace is the first-run one."""

import base64
import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from uuid import uuid4

import aiohttp
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from benchmarks.race import isolation
from benchmarks.race.contestant import KEY, Peer, write_json

SCOPES = ["operator.read", "operator.write"]
QUIET = {"OPENCLAW_NO_AUTO_UPDATE": "1", "OPENCLAW_DISABLE_BONJOUR": "1", "DO_NOT_TRACK": "1"}
DEVICE = Ed25519PrivateKey.generate()


class OpenClaw(Peer):
    name = "OpenClaw 2026.9.6"
    packages = ("nodejs>=24,<25", "openclaw@2026.9.6")

    def fetch(self):
        if not shutil.which("micromamba"):
            sys.exit("OpenClaw needs Node 24, which the race installs with micromamba. Put micromamba on PATH.")
        node, openclaw = self.packages
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", self.folder / "node", "-c", "conda-forge", node], check=True
        )
        npm = ["npm", "--prefix", self.folder, "--silent", "--no-audit", "--no-fund", "--no-update-notifier"]
        subprocess.run([*npm, "install", "--ignore-scripts", openclaw], env=os.environ | self._variables, check=True)
        # Its install scripts are its own code, so they too run with no network and a HOME of their own.
        variables = self._variables | {"HOME": str(self.folder / "install-home")}
        subprocess.run(isolation.offline([*npm, "rebuild"]), env=variables, check=True)

    @property
    def _variables(self):
        return QUIET | {"PATH": f"{self.folder / 'node/bin'}:{os.environ['PATH']}"}

    def configure(self, model_url):
        api, path = {
            "compatible": ("openai-completions", "/v1"),
            "anthropic": ("anthropic-messages", ""),
            "openai": ("openai-responses", "/v1"),
            "gemini": ("google-generative-ai", "/v1beta"),
        }[self.route]
        model = {"id": self.model_name, "name": "mock", "contextWindow": self.context_tokens, "maxTokens": 8192}
        provider = {"baseUrl": f"{model_url}/text{path}", "apiKey": KEY, "api": api, "models": [model]}
        settings = {
            "gateway": {
                "mode": "local",
                "bind": "loopback",
                "port": self.port,
                "auth": {"mode": "token", "token": KEY},
            },
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "discovery": {"mdns": {"mode": "off"}},
            "logging": {"file": str(self.home / "openclaw.log")},
            "agents": {"defaults": {"model": {"primary": f"mock/{self.model_name}"}}},
            "models": {"catalogRefresh": {"enabled": False}, "providers": {"mock": provider}},
        }
        write_json(self.home / ".openclaw/openclaw.json", settings)
        program = self.folder / "node_modules/openclaw/openclaw.mjs"
        return [self.folder / "node/bin/node", program, "gateway", "run"], self._variables

    async def connect(self):
        self._socket = await self.http.ws_connect("/", max_msg_size=0)
        challenge = await self._socket.receive()
        if challenge.type == aiohttp.WSMsgType.TEXT:
            hello = _hello(challenge.json()["payload"]["nonce"])
            await self._socket.send_json({"type": "req", "id": "hello", "method": "connect", "params": hello})
            async for frame in self._socket:
                if (answer := frame.json()).get("id") == "hello" and answer["ok"]:
                    return self.listen((frame.data async for frame in self._socket), _address)
                assert answer.get("error", {}).get("retryable", "error" not in answer), answer
        raise aiohttp.ClientConnectionError("It listens, but is still starting.")

    async def new_conversation(self):
        await self._call("sessions.create", key=(session := f"agent:main:{uuid4().hex}"))
        return session

    async def open(self, conversation):
        """Each request names its session."""

    async def turn(self, conversation, question):
        run = str(uuid4())
        await self._call("chat.send", sessionKey=conversation, message=question, idempotencyKey=run)
        while True:
            event = await self.next_event(run)
            if event["event"] == "chat":
                yield json.dumps(event["payload"])
                if event["payload"]["state"] in ("final", "error", "aborted"):
                    return

    async def _call(self, method, **params):
        request_id = uuid4().hex
        await self._socket.send_json({"type": "req", "id": request_id, "method": method, "params": params})
        answer = await self.next_event(request_id)
        assert answer["ok"], answer


def _address(event):
    return event.get("id") or event.get("payload", {}).get("runId")


def _hello(nonce):
    """Signed as a device, which it pairs without asking when that is on loopback."""
    key, now = DEVICE.public_key().public_bytes_raw(), int(time.time() * 1000)
    device_id = hashlib.sha256(key).hexdigest()
    claim = f"v3|{device_id}|cli|cli|operator|{','.join(SCOPES)}|{now}|{KEY}|{nonce}|linux|"
    proof = {"publicKey": _base64(key), "signature": _base64(DEVICE.sign(claim.encode())), "signedAt": now}
    return {
        "minProtocol": 4,
        "maxProtocol": 4,
        "client": {"id": "cli", "mode": "cli", "version": "1", "platform": "linux"},
        "role": "operator",
        "scopes": SCOPES,
        "auth": {"token": KEY},
        "device": {"id": device_id, "nonce": nonce, **proof},
    }


def _base64(content):
    return base64.urlsafe_b64encode(content).decode().rstrip("=")
