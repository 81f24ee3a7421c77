"""A real Dask cluster on the loopback interface, started with the commands that the docs give."""

import json

from processes import python, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LoopbackCluster:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_bytes().rstrip().endswith(b"\n}"))
        self.address = json.loads(file.read_bytes())["address"]

    def add_worker(self):
        return self._dask("worker", self.address, "--nthreads", 1, "--no-nanny")

    def _dask(self, *arguments):
        process = python("-m", "dask", *arguments, *LOOPBACK, cwd=self._folder)
        return self._stack.enter_context(process)
