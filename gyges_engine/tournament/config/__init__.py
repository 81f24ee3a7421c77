"""What a match is to be: its settings, the flags and TOML file that give them, and its openings."""
