"""`gyges train`"""

from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.kernel.api import architecture
from gyges_engine.network import DEFAULT_FILE
from gyges_engine.training.folder import find_origin
from gyges_engine.training.settings import STAGES, Device, Heads, Settings, schedule
from gyges_engine.training.trainer import train

_SHIPPED = "shipped"
_WIDTH, _POLICY_WIDTH = 128, 64


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Holds the log, the samples and the network.")
    ],
    stage: Annotated[
        list[str], typer.Option(metavar="GENERATIONS:DEPTH:RATE", help="Once for each stage.")
    ] = STAGES,
    heads: Annotated[Heads, typer.Option(help="The heads that learn.")] = Heads.BOTH,
    start: Annotated[
        str | None,
        typer.Option(metavar="FILE", help=f"Go on from this network, or from '{_SHIPPED}'."),
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=architecture.WIDTH_STEP,
            max=architecture.VALUE.max_width,
            help=f"The value head's units: {_WIDTH}, or those of --start if it has more.",
        ),
    ] = None,
    policy_width: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=architecture.WIDTH_STEP,
            max=architecture.POLICY.max_width,
            help=f"The policy's units: {_POLICY_WIDTH}, or those of --start if it has more.",
        ),
    ] = None,
    fixed_player: Annotated[
        bool, typer.Option("--fixed-player", help="Let the network of --start play every game.")
    ] = False,
    samples: Annotated[
        int, typer.Option(metavar="N", min=1000, help="Boards in a generation.")
    ] = 200_000,
    window: Annotated[
        int, typer.Option(metavar="N", min=1, help="Generations to learn from.")
    ] = 40,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Decides all that is random.")] = 1,
    device: Annotated[
        Device, typer.Option(help="Where to learn. 'auto' takes a CUDA GPU if one works.")
    ] = Device.AUTO,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes that play.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask cluster to play on.")
    ] = None,
) -> None:
    """Train a network by self-play, and print the path of the result.

    The same options give the same network, however many processes play. Run the command again to
    resume, or with more stages to go on. FOLDER/curve.svg shows the learning curves.
    """
    first = None if start is None else DEFAULT_FILE if start == _SHIPPED else Path(start)
    origin = find_origin(folder, first)
    settings = Settings(
        heads=heads,
        width=width or origin.width("width", _WIDTH),
        policy_width=policy_width or origin.width("policy_width", _POLICY_WIDTH),
        fixed_player=fixed_player,
        samples=samples,
        window=window,
        seed=seed,
    )
    network = train(
        origin,
        settings,
        list(schedule(stage)),
        device=device,
        concurrency=concurrency,
        scheduler=scheduler,
        notify=lambda line: print(line, flush=True),
    )
    print(network)
