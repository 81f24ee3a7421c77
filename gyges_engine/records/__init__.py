"""Game records."""

__all__: list[str] = []
