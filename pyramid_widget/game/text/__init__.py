"""All that reads or writes text: typed deals, positions, move lists, saves and pictures."""
