"""The exchange of games with the other laptops, and the questions that the league raises."""
