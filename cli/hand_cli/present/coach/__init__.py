"""Helping a player to get better: hints, the review and its report, puzzles and the lesson."""
