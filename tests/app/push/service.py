"""A push service on loopback. It checks what Apple's and Mozilla's do, then decrypts as the browser would."""

import json
import os
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

import http_ece
import jwt
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.im.fake import FakePlatform

#: As Microsoft's service spells one.
_TOKEN = "/push?token=a%2fb%2Bc%3d"


class PushService(FakePlatform):
    def __init__(self, host):
        super().__init__()
        self.host = host
        self.pushes, self.statuses = [], []
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)

    def allow(self):
        self.host.call("webPrivateHostsSet", hosts=[self.url])

    @property
    def subscription(self):
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        p256dh, auth = (urlsafe_b64encode(each).decode().rstrip("=") for each in (point, self._auth))
        return {"url": self.url + _TOKEN, "p256dh": p256dh, "auth": auth}

    def routes(self, app):
        self._sender = self.host.call("pushKey")["publicKey"]
        app.router.add_post("/push", self._take)

    async def _take(self, request):
        headers, body = request.headers, await request.read()
        token, sender = re.fullmatch(r"vapid t=(\S+), k=(\S+)", headers["Authorization"]).groups()
        key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_b64decode(sender + "=="))
        claims = jwt.decode(token, key, ["ES256"], audience=self.url, options={"verify_exp": False})
        assert 0 < claims["exp"] - self.host.clock.now().timestamp() <= 86400
        assert claims["sub"].startswith(("mailto:", "https://"))
        assert (request.raw_path, sender, headers["Content-Encoding"]) == (_TOKEN, self._sender, "aes128gcm")
        assert int(headers["TTL"]) > 0
        assert len(body) <= 4096
        self.pushes.append(json.loads(http_ece.decrypt(body, private_key=self._key, auth_secret=self._auth)))
        return web.Response(status=self.statuses.pop(0) if self.statuses else 201, headers={"Location": "/elsewhere"})
