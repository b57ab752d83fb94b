"""The solver, the bots, the arena and the review. A bot sees one seat's view and nothing else."""
