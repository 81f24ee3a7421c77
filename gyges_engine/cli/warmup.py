"""`gyges warmup`"""

from time import perf_counter

from gyges_engine import kernel
from gyges_engine.cli import console
from gyges_engine.cli.options import RulesOption
from gyges_engine.game import Rules


def command(rules: RulesOption = "classic") -> None:
    """Compile the whole kernel now, so that no later command waits for the compiler.

    One kernel serves every rule set, so once is enough.
    """
    Rules.parse(rules)
    for part in kernel.PARTS:
        done = "loaded" if kernel.is_cached(part) else "compiled"
        started = perf_counter()
        console.load_kernel(part)
        print(f"{part}: {done} in {perf_counter() - started:.1f} s", flush=True)
    print(f"The kernel is cached in {kernel.cache_folder()}")
