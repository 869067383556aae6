"""One server for the run, one Chromium for each back end, and a fresh profile for each tab."""

import contextlib
import os
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

from hosting import launch, serve
from tab import Tab

DESKTOP = {"viewport": {"width": 1000, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 640}, "device_scale_factor": 3, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session", params=["webgl2", "webgpu"])
def backend(request):
    return request.param


@pytest.fixture(scope="session")
def browser(playwright, backend):
    with launch(playwright, backend) as browser:
        yield browser


@pytest.fixture
def new_tab(request, server):
    """Makes tabs, and at the end checks that none logged an error or asked another server."""
    tabs = []

    def new_tab(browser, device=DESKTOP):
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **device)
        tabs.append(Tab(context.new_page(), server.site))
        tabs[-1].is_touched = device is PHONE
        return tabs[-1]

    request.node.tabs = tabs
    yield new_tab
    for tab in tabs:
        with contextlib.suppress(Error):  # The test may have closed its own browser.
            tab.page.context.close()
    for tab in tabs:
        assert tab.errors == []
        assert [url for url in tab.requests if not url.startswith((server.site, "blob:", "data:"))] == []


@pytest.fixture
def tab(new_tab, browser):
    return new_tab(browser)


@pytest.fixture
def phone(new_tab, browser):
    return new_tab(browser, PHONE)


@pytest.fixture
def own_browser(playwright):
    """Starts browsers that no other test shares."""
    with contextlib.ExitStack() as browsers:
        yield lambda backend: browsers.enter_context(launch(playwright, backend))


def pytest_exception_interact(node):
    folder = os.environ.get("BALLPIT_FAILURES")
    for index, tab in enumerate(getattr(node, "tabs", []) if folder else []):
        with contextlib.suppress(Error):
            tab.page.screenshot(path=Path(folder, f"{node.name}-{index}.png"), timeout=10_000)
