"""What can go wrong with a job."""

from gyges_engine.errors import GygesError


class JobError(GygesError):
    """A job's folder, log or cluster cannot be used."""
