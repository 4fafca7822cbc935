"""A message that only one browser can read (RFC 8291), from a sender that its push service knows (RFC 8292)."""

import os
import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

_CURVE = ec.SECP256R1()
_RECORD_BYTES, _LAST_RECORD = 4096, b"\2"
_TOKEN_HOURS = 12


def new_key() -> str:
    return _encoded(ec.generate_private_key(_CURVE).private_numbers().private_value.to_bytes(32))


def public_half(key: str) -> str:
    return _encoded(_point(_private(key)))


@lru_cache(16)
def authorization(key: str, service: str, contact: str, hour: int) -> str:
    """`hour` counts from 1970. Apple asks for no more than one new token an hour."""
    claims = {"aud": service, "sub": contact, "exp": (hour + _TOKEN_HOURS) * 3600}
    return f"vapid t={jwt.encode(claims, _private(key), 'ES256')}, k={public_half(key)}"


def encrypted(message: bytes, p256dh: str, auth: str) -> bytes:
    """Raises `ValueError` if these are not a browser's keys."""
    theirs, ours, salt = _decoded(p256dh), ec.generate_private_key(_CURVE), os.urandom(16)
    shared, point = ours.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, theirs)), _point(ours)
    secret = HKDF(SHA256(), 32, _decoded(auth), b"WebPush: info\0" + theirs + point).derive(shared)
    key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
    header = salt + struct.pack("!IB", _RECORD_BYTES, len(point)) + point
    return header + AESGCM(key).encrypt(nonce, message + _LAST_RECORD, None)


def _private(key: str) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int.from_bytes(_decoded(key)), _CURVE)


def _point(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _encoded(content: bytes) -> str:
    return urlsafe_b64encode(content).decode().rstrip("=")


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
