from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from gyges_engine import charts


@settings(max_examples=40)
@given(st.floats(-500, 500), st.lists(st.sampled_from([0, 1e-13, 1e-5, 0.3, 99]), min_size=1))
def test_values_however_close_can_be_drawn(base, offsets):
    points = [(1000 * count, base + offset) for count, offset in enumerate(offsets, 1)]
    image = ElementTree.fromstring(charts.svg(charts.lines({"a": points}, "x", "y", "<title>")))
    assert image.find(".//{*}path").get("d").count("L") == len(points) - 1
    assert "<title>" in image.itertext()


def test_a_name_that_xml_cannot_hold_spoils_no_image():
    chart = charts.lines({"a": [(0, 0), (1, 1)]}, "x", "y", "a\x1b\uffff\udc80é")
    assert "a\ufffd\ufffd\ufffdé" in ElementTree.fromstring(charts.svg(chart)).itertext()
