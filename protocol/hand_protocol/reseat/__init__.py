"""Changes of seat: the rule that orders them, and who consents to which."""
