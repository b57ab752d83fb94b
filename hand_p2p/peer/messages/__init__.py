"""What computers say to each other outside the log: an advert, a lobby, an exchange of games."""
