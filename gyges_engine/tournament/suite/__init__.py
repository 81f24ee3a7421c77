"""`gyges suite`: putting positions with known answers to engines."""
