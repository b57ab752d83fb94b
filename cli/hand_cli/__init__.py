"""The `hand-p2p` command: its words and its tables."""
