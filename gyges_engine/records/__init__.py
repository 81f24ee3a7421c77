"""Game records: our PGN, lists of moves, and what other sites save."""

from gyges_engine.records.errors import RecordError
from gyges_engine.records.reader import parse_records, read_records
from gyges_engine.records.record import Record
from gyges_engine.records.replay import fitting_rules

__all__ = ["Record", "RecordError", "fitting_rules", "parse_records", "read_records"]
