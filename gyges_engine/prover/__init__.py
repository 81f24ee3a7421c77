"""Proving forced wins by proof-number search, for analysis and for the solver alike."""
