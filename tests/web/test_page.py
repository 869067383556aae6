"""Loading, running, and what a browser may do to a page."""

import gzip
from urllib.parse import urlsplit

import pytest

from hosting import SUBFOLDER, built
from links import MAGENTA, ONE_BALL, fragment
from tab import middle

MOST_GZIPPED_BYTES = 4_000_000


def test_a_scene_runs_from_its_address_and_space_pauses_it(tab, backend):
    tab.open("?scene=gas&balls=2000&start")
    tab.wait_for_status("Balls: 2,000 | Running")
    assert tab.page.get_attribute("body", "data-backend") == backend
    assert len(tab.page.workers) == 1 and not tab.page.evaluate("crossOriginIsolated")
    stage = (300, 200, 700, 500)
    first = tab.picture().crop(stage)
    tab.until("the balls move", lambda: tab.picture().crop(stage) != first)

    tab.press("Space")
    tab.wait_for_status("Paused")
    tick, still = tab.tick(), tab.picture().crop(stage)
    tab.page.wait_for_timeout(500)
    assert tab.tick() == tick > 0 and tab.picture().crop(stage) == still


def test_a_ball_is_drawn_round_and_in_its_colour(tab):
    left, top, right, bottom = tab.open(fragment(ONE_BALL)).wait_for_color(MAGENTA)
    # The world is 400 px wide, and the ball 60. Its smoothed edge is not of the pure colour.
    world = tab.find_color((0x20, 0x30, 0x40))
    across = (world[2] - world[0]) * 60 / 400
    assert (right - left, bottom - top) == pytest.approx((across, across), abs=3)


def test_what_comes_before_the_first_frame_is_small(tab, server):
    # The fonts may come later. They are held back, so the first frame proves that it needs none.
    held = []
    tab.page.route("**/*.ttf", lambda route: held.append(route))
    server.asked.clear()
    tab.open("index.html")
    paths = [urlsplit(path).path.removeprefix(SUBFOLDER) for path in server.asked]
    assert "ballpit_bg.wasm" in paths
    # A file counts each time that it is fetched. Level 6 is the usual one of servers.
    size = sum(len(gzip.compress((built("BALLPIT_WEB") / path).read_bytes(), 6)) for path in paths)
    print(f"{size:,} bytes gzipped")
    assert size <= MOST_GZIPPED_BYTES
    for route in held:
        route.continue_()


def test_a_scenes_text_is_drawn_once_its_font_has_come(tab):
    text = "world = [400, 300]\n[text]\nmessage = 'Ж'\nposition = [100, 200]\nsize = 150\ncolor = '#ff00ff'"
    tab.open(fragment(text)).wait_for_color(MAGENTA)


def test_progress_shows_until_the_program_has_come(tab):
    held = []
    tab.page.route("**/*.wasm", lambda route: held.append(route))
    tab.page.goto(tab.site, wait_until="commit")
    tab.until("the request", lambda: held)
    progress = tab.page.locator("progress")
    assert progress.is_visible()
    held[0].continue_()
    tab.wait_for_balls(3)
    progress.wait_for(state="hidden")


def test_a_program_that_does_not_arrive_is_reported(tab):
    tab.page.route("**/*.wasm", lambda route: route.fulfill(status=404))
    tab.page.goto(tab.site)
    tab.until("the cause", lambda: "404" in tab.page.inner_text("body"))
    tab.errors.clear()


def test_with_neither_back_end_the_page_says_what_to_try(new_tab, own_browser):
    tab = new_tab(own_browser("neither"))
    tab.page.goto(tab.site)
    tab.until("the advice", lambda: all(word in tab.page.inner_text("body") for word in ("WebGPU", "WebGL")))
    assert not tab.page.locator("progress").is_visible()
    tab.errors.clear()


@pytest.mark.parametrize("balls", [100_000_000, 30_000_000])
def test_more_balls_than_memory_holds_are_refused(tab, balls):
    # At 160 bytes a ball, both are past the 4 GiB that wasm can address.
    tab.open(f"?scene=gas&balls={balls}")
    tab.wait_for_notice("memory")
    tab.press("Space")
    tab.wait_for_status("Running")


def test_slow_physics_leaves_the_controls_live(tab):
    ball = tab.open("?start" + fragment(ONE_BALL)).wait_for_color(MAGENTA)
    # The slowest tick is one that never ends.
    tab.page.workers[0].evaluate("setTimeout(() => { for (;;); })")
    tab.page.mouse.move(*middle(ball))
    tab.page.mouse.wheel(0, -300)
    tab.until("the view zoom", lambda: tab.find_color(MAGENTA)[2] > ball[2] + 5)
    tab.click("Gallery")
    tab.read("Choose a scene")


def test_a_lost_context_is_recovered_with_the_work(new_tab, own_browser, backend):
    browser = own_browser(backend)
    tab = new_tab(browser).open(fragment(ONE_BALL))
    ball = tab.wait_for_color(MAGENTA)
    tab.click_at(600, 450)
    tab.wait_for_balls(2)
    old_canvas = tab.page.query_selector("canvas")
    browser.new_browser_cdp_session().send("Browser.crashGpuProcess")
    tab.until("a new canvas", lambda: not old_canvas.evaluate("canvas => canvas.isConnected"))
    tab.until("the same picture", lambda: tab.find_color(MAGENTA) == ball)
    # That could be a picture left from before, so it must change too.
    x, y = middle(ball)
    tab.drag((x, y), (x + 50, y), (x + 100, y), (x + 100, y))
    tab.until("the ball move", lambda: middle(tab.wait_for_color(MAGENTA))[0] == pytest.approx(x + 100, abs=3))
    tab.wait_for_balls(2)
    tab.errors.clear()  # The browser logs the loss.
