"""What outlasts a game: ledgers, pads, whole games, members and standings. No I/O."""
