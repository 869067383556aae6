"""The browser computes what the desktop's CPU solver does, bit for bit."""

import csv
import struct

import pytest

from hosting import desktop, launch, load_module


@pytest.fixture(scope="module")
def module(playwright, server):
    with launch(playwright, "webgl2") as browser:
        page = browser.new_page()
        load_module(page, server.site)
        yield page


# Classic rules are in f64 and physical rules in f32. Each run is long enough for many collisions,
# which would magnify a difference in any last bit.
@pytest.mark.parametrize("scene, options, ticks, precision", [
    ("lab", {}, 3600, "d"),
    ("lab", {"balls": 60, "seed": 2}, 600, "d"),
    ("gas", {}, 300, "f"),
    ("gas", {"balls": 2000, "seed": 3}, 600, "f"),
    ("galton", {}, 1500, "f"),
    ("drum", {}, 200, "f"),
    ("pile", {"balls": 1000}, 300, "f"),
])
def test_the_bits_are_the_desktops(module, scene, options, ticks, precision):
    def bits(ball, *numbers):
        return int(ball), struct.pack(f"4{precision}", *map(float, numbers))

    flags = [f"--{key}={value}" for key, value in options.items()]
    rows = csv.DictReader(desktop("trace", scene, "--ticks", ticks, "--every", ticks, *flags).splitlines())
    expected = [bits(*map(row.get, ("ball", "x", "y", "vx", "vy"))) for row in rows if int(row["tick"]) == ticks]

    query = "".join([f"?scene={scene}", *(f"&{key}={value}" for key, value in options.items())])
    lines = module.evaluate("([query, ticks]) => ballpit.trace(query, ticks)", [query, ticks]).splitlines()
    assert len(expected) >= 3 and [bits(*line.split(",")) for line in lines] == expected
