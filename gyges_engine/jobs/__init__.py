"""Long work that survives being killed, on local processes or on a Dask cluster.

A job numbers its tasks. `open_pool` runs them, and a `Journal` keeps their results, so that a
later run does only what is missing. Nothing here knows about Gygès.
"""

from gyges_engine.jobs.errors import JobError
from gyges_engine.jobs.journal import Journal, check_same_settings
from gyges_engine.jobs.log import JsonObject, LogFormat
from gyges_engine.jobs.pool import Pool, open_pool

__all__ = [
    "JobError",
    "Journal",
    "JsonObject",
    "LogFormat",
    "Pool",
    "check_same_settings",
    "open_pool",
]
