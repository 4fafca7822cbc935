"""The certificate authorities that a command trusts. Each tool looks for them under a variable of its own."""

import re
import ssl
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from botharness.core.regex import lazy_regex

VARIABLES = (
    *("SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "PIP_CERT"),
    *("GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "CARGO_HTTP_CAINFO", "AWS_CA_BUNDLE"),
)
_CERTIFICATE = lazy_regex(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.DOTALL)


def bundle(environment: Mapping[str, str]) -> bytes:
    """Blocks. The system's, and those that the Host was given. A private key in the same file is left out."""
    system = (ssl.get_default_verify_paths().openssl_cafile, "/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/cert.pem")
    found: list[bytes] = []
    for name in filter(None, dict.fromkeys((*system, *map(environment.get, VARIABLES)))):
        with suppress(OSError):
            found += _CERTIFICATE.findall(Path(name).read_bytes())
    return b"".join(each + b"\n" for each in dict.fromkeys(found))
