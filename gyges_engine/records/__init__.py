"""Game records: our PGN, lists of moves, and what other sites save."""

from gyges_engine.records.errors import RecordError
from gyges_engine.records.reader import parse_records, read_records
from gyges_engine.records.record import Record
from gyges_engine.records.replay import fitting_rules
from gyges_engine.records.tree import Node
from gyges_engine.records.verdict import Verdict

__all__ = [
    "Node",
    "Record",
    "RecordError",
    "Verdict",
    "fitting_rules",
    "parse_records",
    "read_records",
]
