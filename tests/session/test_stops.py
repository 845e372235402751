from acquis import stops
from acquis.layout import Layout


def test_stops_are_counted_by_id_and_a_cut_line_is_passed_over(tmp_path):
    layout = Layout(tmp_path)
    assert stops.counts(layout, "use-uv") == (0, 0)
    for name, outcome in [("use-uv", "stopped"), ("other", "stopped"), ("use-uv", "stopped")]:
        stops.add(layout, stops.Stop(name, outcome, "shop", 1.0))
    stops.add(layout, stops.Stop("use-uv", "made anyway", "shop", 2.0))
    with open(tmp_path / ".acquis/stops.jsonl", "a") as log:
        log.write('{"id": "use-uv", "outc')
    assert stops.counts(layout, "use-uv") == (2, 1)
