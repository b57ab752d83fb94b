"""Learning from a finished round: what each choice lost, why, and playing it again."""
