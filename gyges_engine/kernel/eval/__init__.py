"""What a board is worth without a search."""
