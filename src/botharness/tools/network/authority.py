"""The certificate authority with which the proxy answers for a site that gets a secret. Only commands trust it."""

import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from botharness.tools.web import addresses

_PEM = serialization.Encoding.PEM
_NAME = x509.Name.from_rfc4514_string("CN=BotHarness sandbox proxy")


class Authority:
    """Its key is never stored, so each start of the Host has a new one. All of this blocks."""

    def __init__(self, trusted: bytes, private_folder: Path) -> None:
        self._folder = private_folder
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._contexts: dict[str, ssl.SSLContext] = {}
        usage = x509.KeyUsage(True, False, False, False, False, True, True, False, False)
        self.certificate = self._sign(_NAME, self._key, x509.BasicConstraints(ca=True, path_length=0), usage)
        #: Checks the real site.
        self.upstream = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.upstream.load_default_certs()
        if trusted:
            self.upstream.load_verify_locations(cadata=trusted.decode())

    def context_for(self, host: str) -> ssl.SSLContext:
        if host not in self._contexts:
            key, address = ec.generate_private_key(ec.SECP256R1()), addresses.literal(host)
            names = x509.SubjectAlternativeName([x509.IPAddress(address) if address else x509.DNSName(host)])
            usage = x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH])
            certificate = self._sign(x509.Name.from_rfc4514_string("O=BotHarness"), key, names, usage)
            private = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            with tempfile.NamedTemporaryFile(dir=self._folder, buffering=0) as file:  # `ssl` reads only files.
                file.write(private + certificate)
                context.load_cert_chain(file.name)
            self._contexts[host] = context
        return self._contexts[host]

    def _sign(self, subject: x509.Name, key: ec.EllipticCurvePrivateKey, *extensions: x509.ExtensionType) -> bytes:
        now = datetime.now(UTC)
        validity = (now - timedelta(days=1), now + timedelta(days=800))
        builder = x509.CertificateBuilder(_NAME, subject, key.public_key(), x509.random_serial_number(), *validity)
        own = x509.SubjectKeyIdentifier.from_public_key(key.public_key())
        issuers = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
        for each in (*extensions, own, issuers):
            builder = builder.add_extension(each, critical=isinstance(each, x509.BasicConstraints | x509.KeyUsage))
        return builder.sign(self._key, hashes.SHA256()).public_bytes(_PEM)
