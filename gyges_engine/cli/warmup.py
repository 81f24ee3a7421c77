"""`gyges warmup`"""

from time import perf_counter

from gyges_engine.kernel import api


def command() -> None:
    """Compile the kernel now, so that no later command but train waits for the compiler.

    One kernel serves every rule set, so once is enough. gyges train compiles its own two parts.
    """
    cached, started = set(filter(api.is_cached, api.PARTS)), perf_counter()
    api.load(*api.PARTS)
    for part in api.PARTS:
        print(f"{part}: {'loaded' if part in cached else 'compiled'}")
    folders = [api.cached_in(part) for part in api.PARTS]
    if None in folders:
        raise OSError("the kernel cannot be cached: set GYGES_CACHE_DIR to a folder with room")
    where = " and ".join(map(str, dict.fromkeys(folders)))
    print(f"After {perf_counter() - started:.1f} s, the kernel is cached in {where}")
