"""Sharing a scene, and links that have been damaged or made with ill will."""

import pytest

from hosting import desktop
from links import MAGENTA, ONE_BALL, fragment, scene_of
from tab import line


def test_what_is_built_and_shared_opens_in_a_fresh_browser(tab, new_tab, own_browser, backend):
    tab.open("?seed=4&message=caf%C3%A9" + fragment(ONE_BALL))
    tab.click("Build", "Wall")
    tab.drag(*line((200, 500), (400, 550)))
    tab.click("Crowd")
    tab.drag(*line((420, 250), (560, 400)))
    tab.click("Build")
    link = tab.share()
    scene = scene_of(link)
    assert link.startswith(tab.site + "#v1-")
    assert (len(scene["obstacle"]), len(scene["crowd"]), scene["seed"]) == (1, 1, 4)
    assert scene["text"]["message"] == "café"

    fresh = new_tab(own_browser(backend)).open(link)
    fresh.wait_for_balls(1 + scene["crowd"][0]["count"])
    assert fresh.share() == link
    if tab.shows("Files"):
        tab.click("Workbench")
    stage = (0, 60, 1000, 640)
    for each in (tab, fresh):
        each.page.mouse.move(5, 5)
    fresh.until("the same picture", lambda: fresh.picture().crop(stage) == tab.picture().crop(stage))


def test_links_cross_between_the_desktop_and_the_browser(tab):
    options = ["--balls", 300, "--seed", 9]
    tab.open(desktop("share", "gas", *options, "--site", tab.site).strip())
    tab.wait_for_balls(300)
    assert desktop("trace", tab.share(), "--ticks", 5) == desktop("trace", "gas", *options, "--ticks", 5)


def test_a_link_followed_from_an_open_page_opens(tab):
    tab.open()
    tab.page.goto(tab.site + fragment(ONE_BALL))
    tab.wait_for_color(MAGENTA)


def test_a_refused_clipboard_still_leaves_the_link_on_show(tab):
    tab.page.add_init_script("navigator.clipboard.writeText = () => Promise.reject(new DOMException('no'))")
    tab.open("?scene=lab").click("Share")
    assert len(scene_of(tab.read("http.*#v1-.*")[0])["ball"]) == 3


def test_a_link_is_copied_over_plain_http(tab):
    # The tests' server counts as secure, so the page is told otherwise.
    tab.page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    assert len(scene_of(tab.open("?scene=lab").share())["ball"]) == 3


BAD = {
    "cut": (fragment(ONE_BALL)[:-20], "cut short or altered"),
    "altered": (fragment(ONE_BALL).replace("v1-", "v1-A"), "cut short or altered"),
    "huge": (fragment(ONE_BALL + " " * 100_000_000), "1 MiB"),
    "newer": ("#v2-AAAA", "newer"),
    "path": ("?scene=../index.html", "no scene"),
    "count": ("?scene=gas&balls=lots", "whole number"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_address_gets_a_message_and_the_demo(tab, kind):
    address, cause = BAD[kind]
    tab.open(address).wait_for_notice(cause)
    tab.wait_for_balls(3)
    assert tab.shows("demo")


def test_text_from_a_link_stays_text(tab):
    markup = "<img src=x id=injected>"
    tab.open(fragment(f"description = '{markup}'\n{ONE_BALL}", name=markup)).read(markup)
    assert tab.page.locator("#injected").count() == 0
    tab.open(f"?scene={markup}").wait_for_notice(markup)
    assert tab.page.locator("#injected").count() == 0
