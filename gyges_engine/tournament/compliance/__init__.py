"""Finding where an engine departs from the protocol, one check to a row."""

from gyges_engine.tournament.compliance.examination import Row, Status, examine

__all__ = ["Row", "Status", "examine"]
