from gyges_engine.kernel import api


def test_every_part_is_cached_afterwards(gyges):
    run = gyges("warmup")
    *parts, where = run.out.splitlines()
    assert run.status == 0
    assert [line.split(":")[0] for line in parts] == list(api.PARTS)
    assert where.endswith(str(api.cached_in("rules")))
    assert all(map(api.is_cached, api.PARTS))
