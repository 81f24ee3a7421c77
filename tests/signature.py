"""The node count that `gyges bench` ends with: it changes only when the search does."""

SIGNATURE = 67072
