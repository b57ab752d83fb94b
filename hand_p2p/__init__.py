"""Hand, played between peers. The public API is described in docs/api.md."""
