"""What every package may use, and which knows nothing of cards. Import its modules by name."""
