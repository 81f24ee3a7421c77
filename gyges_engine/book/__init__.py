"""The opening book: its graph and file, growing it, and the proven openings."""
