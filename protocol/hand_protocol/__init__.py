"""A signed log and a secret deck for peers who trust no one. No I/O, and nothing of Hand."""
