"""Sockets, TLS and the handshake."""
