import pytest

from gyges_engine import Rules


@pytest.fixture(scope="module", params=Rules.ALL, ids=str)
def rules(request):
    return request.param
