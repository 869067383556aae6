"""A tab behind another. Playwright keeps all its tabs visible, so this drives Chromium without it."""

import itertools
import json
import os
import re
import socket
import subprocess
import time

import pytest

from hosting import FLAGS, QUIET, chromium
from tab import CONTROLS, PATIENCE

HIDDEN_SECONDS = 5
TICKS_A_SECOND = 60
# For ticks that were done or under way, but not yet on show, when the first reading was taken.
SLACK_TICKS = 90


class DevTools:
    """Chromium's DevTools protocol over a pipe: JSON messages, each ended by a zero byte."""

    def __init__(self, pipe):
        self.pipe, self.unread, self.ids = pipe, b"", itertools.count(1)
        pipe.settimeout(PATIENCE)

    def send(self, method, session=None, **params):
        asked = {"id": next(self.ids), "method": method, "params": params}
        self.pipe.sendall(json.dumps(asked | ({"sessionId": session} if session else {})).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                received = self.pipe.recv(1 << 16)
                assert received, "Chromium has ended"
                self.unread += received
            text, _, self.unread = self.unread.partition(b"\0")
            if (answer := json.loads(text)).get("id") == asked["id"]:
                assert "error" not in answer, answer
                return answer["result"]

    def wait_for(self, session, expression):
        """Returns the expression's first true value."""
        deadline = time.monotonic() + PATIENCE
        while True:
            result = self.send("Runtime.evaluate", session, expression=expression, awaitPromise=True)
            if value := result["result"].get("value"):
                return value
            assert time.monotonic() < deadline, result
            time.sleep(0.02)


@pytest.fixture
def devtools(backend, tmp_path):
    flags = ["--headless", "--remote-debugging-pipe", "--enable-unsafe-swiftshader", f"--user-data-dir={tmp_path}"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root without it.
    ours, theirs = socket.socketpair()
    # It reads from descriptor 3, and writes to 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&0', "sh", chromium(), *flags, *QUIET, *FLAGS[backend]]
    with ours, subprocess.Popen(command, stdin=theirs, stderr=subprocess.DEVNULL) as process:
        theirs.close()
        yield DevTools(ours)
        process.terminate()


def test_a_hidden_tab_stops_and_comes_back_with_no_jump(devtools, server):
    target = devtools.send("Target.createTarget", url=server.site + "?start")["targetId"]
    session = devtools.send("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]

    def tick_after(least):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            asked_at = time.monotonic()
            shown = re.search(r"t = ([\d,]+) tick", devtools.wait_for(session, f"({CONTROLS})()"))
            if shown and (tick := int(shown[1].replace(",", ""))) > least:
                return tick, asked_at
        pytest.fail("time stands still")

    devtools.wait_for(session, "document.querySelector('#status')?.textContent.includes('Running')")
    before, start = tick_after(30)
    devtools.send("Target.createTarget", url="about:blank")
    devtools.wait_for(session, "document.hidden")
    time.sleep(HIDDEN_SECONDS)
    devtools.send("Target.activateTarget", targetId=target)
    after, _ = tick_after(before + 30)
    seconds_in_view = time.monotonic() - start - HIDDEN_SECONDS
    assert after - before <= TICKS_A_SECOND * seconds_in_view + SLACK_TICKS
