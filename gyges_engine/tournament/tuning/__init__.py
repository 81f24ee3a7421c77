"""`gyges tune`: tuning an engine's numeric options by SPSA."""
