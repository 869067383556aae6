"""A tick of `gas` on the desktop, in Chromium, and by Rapier's SIMD wasm package in the same Chromium.

Run it with scripts/bench-web. All three use one thread, start from the same tick 0, and time the
ticks after the first. The machine's speed wanders, so they take turns and the median ratio counts.

Chromium runs wasm unoptimised until it has seen which functions are hot. So each of the two modules
first has a run that is not counted.
"""

import argparse
import csv
import json
import statistics
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from hosting import built, desktop, launch, load_module, serve

MOST_OVER_DESKTOP = 2.5
LEAST_UNDER_RAPIER = 30
TARGET_BALLS = 100_000
WARM_UP_BALL_TICKS = 10_000_000
MOST_WARM_UP_TICKS = 2_000

RAPIER_TICK_MS = """async ([size, balls, ticks]) => {
    const rapier = await import("/rapier/rapier.mjs");
    await (window.rapierIsReady ??= rapier.init());
    const { tickMs } = await import("/benches/rapier.js");
    return tickMs(rapier, size, JSON.parse(balls), ticks);
}"""


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def tick_0(count):
    """As JSON, which crosses to the page far sooner than a list does."""
    rows = csv.DictReader(desktop("trace", "gas", "--balls", count, "--ticks", 0).splitlines())
    return json.dumps([[float(row[key]) for key in ("x", "y", "vx", "vy", "radius")] for row in rows])


def measure_round(browser, site, options, balls):
    """Milliseconds a tick on the desktop, in the browser, and by Rapier."""
    page = browser.new_page()
    load_module(page, site)
    command = f"bench gas --balls {options.balls} --ticks {options.ticks} --threads 1 --no-draw --json"
    native = json.loads(desktop(*command.split()))
    query = f"?scene=gas&balls={options.balls}"
    warm_up = min(WARM_UP_BALL_TICKS // options.balls + 1, MOST_WARM_UP_TICKS)
    for ticks in (warm_up, options.ticks):
        web = page.evaluate("([query, ticks]) => ballpit.tick_ms(query, 1, ticks)", [query, ticks])
    for ticks in (warm_up, options.ticks):
        rapier = page.evaluate(RAPIER_TICK_MS, [native["world"], balls, ticks])
    page.close()
    return native["tick_ms"]["mean"], web, rapier


def report(name, ratios, target):
    median = statistics.median(ratios)
    print(f"{name}: {median:.2f} ({min(ratios):.2f} to {max(ratios):.2f}); at {TARGET_BALLS:,} balls, {target}")
    return median


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench-web", description=__doc__.splitlines()[0])
    parser.add_argument("--balls", type=positive, default=TARGET_BALLS)
    parser.add_argument("--ticks", type=positive, default=200)
    parser.add_argument("--rounds", type=positive, default=3)
    options = parser.parse_args()

    balls, rounds = tick_0(options.balls), []
    package = json.loads((built("RAPIER") / "package.json").read_text())
    folders = {"/rapier/": built("RAPIER"), "/benches/": Path(__file__).resolve().parent}
    with serve(folders) as server, sync_playwright() as playwright, launch(playwright, "webgl2") as browser:
        print(f"gas, {options.balls:,} balls, {options.ticks} ticks")
        print(f"Chromium {browser.version}, {package['name']} {package['version']}")
        print("desktop ms  browser ms   Rapier ms")
        for _ in range(options.rounds):
            rounds.append(measure_round(browser, server.site, options, balls))
            print("  ".join(f"{ms:10.3f}" for ms in rounds[-1]), flush=True)

    slower = report("browser / desktop", [web / native for native, web, _ in rounds], f"at most {MOST_OVER_DESKTOP}")
    faster = report("Rapier / browser", [rapier / web for _, web, rapier in rounds], f"at least {LEAST_UNDER_RAPIER}")
    if options.balls == TARGET_BALLS and (slower > MOST_OVER_DESKTOP or faster < LEAST_UNDER_RAPIER):
        sys.exit("A ratio misses its target.")


if __name__ == "__main__":
    main()
