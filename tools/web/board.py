"""The static board: the page of `gyges serve`, the Python that answers it, and a service worker."""

import base64
import hashlib
import html
import json
import re
import sys
from pathlib import Path

from folder import CLONE, Build

_STATIC = CLONE / "gyges_engine" / "web" / "static"
_SERVICE_WORKER = "local/service-worker.js"

_WHEELS = (
    "annotated-types==0.9.0",
    "charset-normalizer==3.5.3",
    "pydantic==2.14.4",
    "pydantic-core==2.50.5",
    "typing-extensions==4.16.0",
    "typing-inspection==0.4.5",
)
_MODULES = (
    *("gyges_engine.web.worker", "gyges_engine.web.preload"),
    # These are imported by their names, which no search of the source finds.
    *(f"pydantic.{name}" for name in ("main", "types", "type_adapter", "functional_validators")),
    "_sysconfigdata__emscripten_wasm32-emscripten",
    *(f"encodings.{name}" for name in ("utf_8_sig", "utf_16", "utf_16_le", "utf_16_be")),
    *(f"encodings.{name}" for name in ("utf_32", "utf_32_le", "utf_32_be", "cp1252", "cp437")),
)
_DATA = ("gyges_engine/data/puzzles.txt",)
_LEFT_OUT = (
    *("gyges_engine.kernel.jit.compiling", "gyges_engine.protocol.client", "pydantic.v1"),
    *(
        f"gyges_engine.kernel.api.{part}"
        for part in ("batch", "gradients", "inputs", "selfplay", "timing")
    ),
)

_HEAD = """\
<meta http-equiv="Content-Security-Policy" content="default-src 'self'; base-uri 'none'" />
    <meta name="gyges-build" content="{build}" />
    <link rel="stylesheet" href="style/local.css" />
    <script type="module" src="local/start.js"></script>
    """
_STALLED = """\
<p class="stalled">Still loading. The board needs a recent browser and a web host: it cannot be
      opened as a file.</p>"""


def add(build: Build, pyodide: str) -> None:
    build.install(*_WHEELS)
    bundle = build.bundle(_MODULES, data=_DATA, left_out=_LEFT_OUT)
    board = build.publish("board", {"board.bin": bundle})

    sources = {
        path.relative_to(_STATIC).as_posix(): path.read_bytes()
        for path in _STATIC.rglob("*")
        if path.suffix in (".js", ".css", ".svg")
    }
    service_worker = sources.pop(_SERVICE_WORKER)
    page = build.publish("page", sources)

    folders = pyodide, build.engine, board, page
    paths = sorted(path for each in folders for path in (build.folder / each).rglob("*.*"))
    files = [_listed(path, build.folder) for path in paths]
    starters = {"python": f"{build.engine}/python.mjs", "archive": f"{board}/board.bin"}
    whole = _index(page, starters).encode() + service_worker + json.dumps(files).encode()
    version = hashlib.sha256(whole).hexdigest()[:12]
    build.write("index.html", _index(page, {**starters, "version": version}).encode())
    listing = f"const BUILD = {json.dumps({'version': version, 'files': files})};\n"
    build.write("service-worker.js", listing.encode() + service_worker)


def _listed(path: Path, folder: Path) -> dict[str, object]:
    content = path.read_bytes()
    digest = base64.b64encode(hashlib.sha256(content).digest()).decode()
    return {"path": path.relative_to(folder).as_posix(), "size": len(content), "sha256": digest}


def _index(page: str, settings: dict[str, str]) -> str:
    """The page of `gyges serve`, with its files in the folder `page`, and the worker's settings."""
    text = (_STATIC / "index.html").read_text(encoding="utf-8")
    head = _HEAD.format(build=html.escape(json.dumps(settings)))
    for before, inserted in ("<title>", head), ("</main>", _STALLED):
        if text.count(before) != 1:
            sys.exit(f"index.html must have one {before}")
        text = text.replace(before, inserted + before)
    return re.sub(r'\b(href|src)="(?!#)', rf'\1="{page}/', text)
