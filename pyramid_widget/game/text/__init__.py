"""Reading what people type: deals, positions and lines of moves."""
