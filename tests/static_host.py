"""A plain static host for the folder of `make web`, on a free loopback port."""

import os
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PATH = "/some/where/"

# The page's own way to ask, with which tests see the store and put questions of their own.
ASK = """async ([name, fields]) => {
  const main = document.querySelector('script[src$="main.js"]').src;
  const { ask } = await import(new URL("server.js", main));
  return ask(name, fields).catch((refusal) => `refused: ${refusal.message}`);
}"""


def built_folder():
    folder = Path(os.environ.get("GYGES_WEB_DIR") or Path(__file__).parents[1] / "build" / "web")
    if not folder.exists():
        pytest.skip("this needs the folder that `make web` builds")
    return folder


class StaticHost:
    """It serves `folder` under `PATH`, with no special header, and lists what was `requested`."""

    is_running = True

    def __init__(self, folder):
        self.folder, self.requested, self.is_down = folder, [], False
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def __init__(self, *given):
                super().__init__(*given, directory=host.folder)

            def do_GET(self):
                host.requested.append(self.path)
                if host.is_down:
                    return
                if self.path.startswith(PATH):
                    self.path = self.path[len(PATH) - 1 :]
                    return super().do_GET()
                self.send_error(404)

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        self._server = Server(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + PATH

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
