"""The prover's two searches, their table and their cache."""
