"""`gyges serve`."""

import threading
import webbrowser
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.cli import console
from gyges_engine.errors import GygesError
from gyges_engine.kernel import api
from gyges_engine.protocol.client.command import resolve_command
from gyges_engine.store.store import Store, usual_folder

_WEB_EXTRA = ("starlette", "uvicorn", "websockets")


def command(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes any free one.")
    ] = 8123,
    engine: Annotated[
        str, typer.Option(metavar="COMMAND", help="The engine to play and analyse with.")
    ] = "self",
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Listen here; 0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    games: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Keep games here, not with user data."),
    ] = None,
    watch: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Show the match in this --out folder."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Whether to open the page.")] = True,
) -> None:
    """Play, analyse and solve puzzles in the browser. Ctrl-C stops the server."""
    if not all(map(find_spec, _WEB_EXTRA)):
        raise GygesError('serve needs the web extra: pip install ".[web]" in a checkout')
    from gyges_engine.web.engines import PARTS
    from gyges_engine.web.server import Server

    resolve_command(engine)  # A mistyped command is refused here, where it was typed.
    server = Server(host, port, engine, games, watch)
    url = f"{server.url}#/watch" if watch else server.url
    print(f"Gygès is at {url} (Ctrl-C stops it)", flush=True)
    for address in server.network_urls():
        print(f"Other devices find it at {address}", flush=True)
    if watch and not watch.exists():
        console.note(f"There is no folder {watch} yet. The page waits for a match to begin there.")
    # The browser of version 0.1 ignored GYGES_GAMES_DIR, and wrote JSON into the usual folder.
    usual, used = usual_folder().resolve(), Store.on_disk().folder.path.resolve()
    if games is None and used != usual and any(usual.rglob("*.json")):
        console.note(f"Earlier games are in {usual}. Move them to {used} to see them here.")
    parts = PARTS if engine == "self" else ["rules"]
    threading.Thread(target=api.load, args=parts, daemon=True).start()
    if browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    server.run()
