"""Playing a match: the schedule, the workers, the referee, and the log of results."""
