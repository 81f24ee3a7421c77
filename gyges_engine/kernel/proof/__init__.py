"""The solver's two searches, and what they remember."""
