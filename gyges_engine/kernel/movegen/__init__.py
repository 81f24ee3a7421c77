"""How pieces move: move sets, the win test and safe children."""
