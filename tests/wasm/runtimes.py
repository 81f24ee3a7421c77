"""The engine of `make web`, under Node and as a worker of a page. Each is driven as a `Wire` is."""

from protocol.server.wire import PATIENCE, Wire
from static_host import built_folder

_START = """() => {
  window.engine = new Worker("gyges-engine.mjs", { type: "module" });
  window.lines = [];
  engine.onmessage = ({ data }) => (lines.push(data), window.look?.());
  engine.onerror = ({ message }) => engine.onmessage({ data: `onerror ${message}` });
}"""

_UNTIL = """([prefix, seconds]) => new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`no ${prefix} after ${lines}`)), 1000 * seconds);
  (window.look = () => {
    const count = 1 + lines.findIndex((line) => line.startsWith(prefix));
    if (count) (window.look = null), resolve(lines.splice(0, count));
  })();
})"""


def node_command():
    return "node", str(built_folder() / "gyges-engine.mjs")


def open_html(page, host, html="", **headers):
    """Show a page that lies beside the folder's files."""
    url = f"{host.url}play.html"
    reply = {"body": html, "content_type": "text/html", "headers": headers}
    page.route(url, lambda route: route.fulfill(**reply), times=1)
    page.goto(url)


class WorkerWire(Wire):
    def __init__(self, page):
        self.page = page
        page.evaluate(_START)

    def send(self, *lines):
        self.page.evaluate("(lines) => lines.forEach((line) => engine.postMessage(line))", lines)

    def until(self, prefix):
        return self.page.evaluate(_UNTIL, [prefix, PATIENCE])

    def __exit__(self, *_):
        self.page.close()
