"""`gyges train`"""

from pathlib import Path
from typing import Annotated

import typer

from gyges_engine.kernel.api.network_shape import BLOCK, MAX_POLICY_WIDTH
from gyges_engine.network.weights import DEFAULT_FILE, MAX_WIDTH, Weights
from gyges_engine.training.settings import STAGES, Device, Heads, Settings, schedule
from gyges_engine.training.trainer import train

_SHIPPED = "shipped"
_WIDTH = 128


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Holds the log, the samples and the network.")
    ],
    stage: Annotated[
        list[str], typer.Option(metavar="GENERATIONS:DEPTH:RATE", help="Once for each stage.")
    ] = STAGES,
    heads: Annotated[Heads, typer.Option(help="Those that learn.")] = Heads.BOTH,
    start: Annotated[
        str | None,
        typer.Option(metavar="FILE", help=f"Go on from this network, or from '{_SHIPPED}'."),
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=BLOCK,
            max=MAX_WIDTH,
            help=f"The value head's units: {_WIDTH}, or those of --start if it has more.",
        ),
    ] = None,
    policy_width: Annotated[
        int, typer.Option(metavar="N", min=BLOCK, max=MAX_POLICY_WIDTH, help="The policy's units.")
    ] = 64,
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
    if width is None:
        width = max(_WIDTH, Weights.load(first).value.width) if first else _WIDTH
    settings = Settings(
        heads=heads,
        width=width,
        policy_width=policy_width,
        fixed_player=fixed_player,
        samples=samples,
        window=window,
        seed=seed,
    )
    network = train(
        folder,
        settings,
        list(schedule(stage)),
        start=first,
        device=device,
        concurrency=concurrency,
        scheduler=scheduler,
        notify=lambda line: print(line, flush=True),
    )
    print(network)
