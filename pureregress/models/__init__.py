"""The fit, and what follows from it."""
