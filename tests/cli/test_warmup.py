from gyges_engine import kernel


def test_every_part_is_cached_afterwards(gyges):
    run = gyges("warmup")
    *parts, where = run.out.splitlines()
    assert run.status == 0
    assert [line.split(":")[0] for line in parts] == list(kernel.PARTS)
    assert where.endswith(str(kernel.cache_folder()))
    assert all(map(kernel.is_cached, kernel.PARTS))
