"""A table that has started: its match, its bots, its seat file, and whom to dial."""
