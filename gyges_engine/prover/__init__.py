"""The prover as Python drives it, for analysis and for the solver."""
