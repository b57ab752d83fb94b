"""What outlasts an evening: a group's book, the score pad, and a score to go on from. No I/O."""
