"""Finding where an engine departs from the protocol, one check to a row."""

from gyges_engine.tournament.compliance.examination import Row, examine

__all__ = ["Row", "examine"]
