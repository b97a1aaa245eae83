"""Was it me or the cards? The review of a game."""
