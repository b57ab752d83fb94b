"""A node's TLS certificate, made at launch. Nobody vouches for it: the handshake binds to it."""

import hashlib
from datetime import UTC, datetime

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def make_certificate(password: bytes) -> tuple[bytes, bytes]:
    """A PEM file with the certificate and its key under this password, and its hash."""
    # These are slow to import, and the home screen does without them.
    from cryptography import x509

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "hand-p2p")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(datetime(1970, 1, 2, tzinfo=UTC))  # Clocks are often wrong.
        .not_valid_after(datetime(9999, 12, 31, tzinfo=UTC))
        .sign(key, hashes.SHA256())
    )
    pem, locked = serialization.Encoding.PEM, serialization.BestAvailableEncryption(password)
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, locked)
    der = certificate.public_bytes(serialization.Encoding.DER)
    return certificate.public_bytes(pem) + private, certificate_hash(der)


def certificate_hash(der: bytes) -> bytes:
    return hashlib.sha256(der).digest()
