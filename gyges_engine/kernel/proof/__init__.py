"""The solver's two searches, and their table."""
