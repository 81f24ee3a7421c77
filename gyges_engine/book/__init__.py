"""What is known about the set-ups: the book, the proven openings, and building the book."""
