"""Ballpit in a tab, worked as a user would: by keys, the pointer and fingers.

The interface is drawn on a canvas, so controls are found by their names in egui's accessibility
tree, which the wasm module's `controls()` lists.
"""

import io
import json
import re
import time

from PIL import Image, ImageChops

# Seconds. It only ends a test that has failed, so it allows for a slow and busy machine.
PATIENCE = 60
CONTROLS = """async () => {
    const { controls } = await import("./ballpit.js");
    // The list is kept only from the first call on, and a paused page draws only after an event.
    if (controls() === "[]") dispatchEvent(new Event("focus"));
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    return controls();
}"""


class Tab:
    def __init__(self, page, site):
        self.page, self.site = page, site
        self.errors, self.requests = [], []
        self.is_touched = False
        page.set_default_timeout(1000 * PATIENCE)
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.context.on("request", lambda request: self.requests.append(request.url))

    def open(self, address=""):
        """Goes to a whole link, or to what follows the site's address, and waits for the first frame."""
        self.page.goto(address if address.startswith("http") else self.site + address)
        self.wait_for_status("Balls:")
        return self

    def until(self, what, find, patience=PATIENCE):
        """Returns the first true value of `find()`."""
        deadline = time.monotonic() + patience
        while not (found := find()):
            assert time.monotonic() < deadline, f"never saw {what}; {self.status!r}, {self.notice!r}, {self.errors}"
            self.page.wait_for_timeout(50)
        return found

    @property
    def status(self):
        return self.page.text_content("#status")

    @property
    def notice(self):
        return self.page.text_content("#notice")

    def wait_for_status(self, text):
        self.until(f"the status {text!r}", lambda: text in self.status)

    def wait_for_notice(self, text):
        self.until(f"the notice {text!r}", lambda: text in self.notice)

    def wait_for_balls(self, count):
        self.wait_for_status(f"Balls: {count:,} |")

    def settle(self):
        """Lets frames pass, so that one input is not taken together with the next."""
        self.page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }")

    def controls(self):
        return json.loads(self.page.evaluate(CONTROLS))

    def read(self, pattern):
        """Waits for a text in the interface that has a match, and returns that."""
        def find():
            texts = (text for control in self.controls() for text in (control["name"], control["value"]) if text)
            return next(filter(None, (re.search(pattern, text) for text in texts)), None)
        return self.until(f"the text {pattern!r}", find)

    def shows(self, name):
        return any(control["name"] == name for control in self.until("the controls", self.controls))

    def rect(self, name):
        """Of the control with this name, or the field with this value, once it has stopped moving."""
        seen = [None]

        def find():
            named = [control for control in self.controls() if control["name"] == name]
            named.sort(key=lambda control: control["role"] in ("Label", "TextRun"))
            seen.append(named[0]["rect"] if named else None)
            return seen[-1] == seen[-2] and seen[-1]
        return self.until(f"the control {name!r}", find)

    def click(self, *names):
        for name in names:
            left, top, right, bottom = self.rect(name)
            self.click_at((left + right) / 2, (top + bottom) / 2)

    def click_at(self, x, y):
        (self.page.touchscreen.tap if self.is_touched else self.page.mouse.click)(x, y)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def drag(self, *points):
        mouse = self.page.mouse
        mouse.move(*points[0])
        mouse.down()
        for point in points:
            mouse.move(*point)
            self.settle()
        mouse.up()
        self.settle()

    def slide(self, *paths):
        """Moves a finger along each path, all at once."""
        session = self.page.context.new_cdp_session(self.page)
        steps = [[{"id": id, "x": x, "y": y} for id, (x, y) in enumerate(points)] for points in zip(*paths)]
        for kind, fingers in [("touchStart", steps[0]), *(("touchMove", it) for it in steps[1:]), ("touchEnd", [])]:
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
            self.settle()
        session.detach()

    def download(self, name):
        """Clicks the control, and returns the name and the bytes of what that downloads."""
        with self.page.expect_download() as started:
            self.click(name)
        return started.value.suggested_filename, started.value.path().read_bytes()

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def find_color(self, color):
        """The box of the pixels of this colour, give or take rounding, in CSS pixels, or None."""
        picture = self.picture()
        red, green, blue = ImageChops.difference(picture, Image.new("RGB", picture.size, color)).split()
        box = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda off: off < 3).getbbox()
        return box and [side * self.page.viewport_size["width"] / picture.width for side in box]

    def wait_for_color(self, color):
        return self.until(f"the colour {color}", lambda: self.find_color(color))

    def tick(self):
        """As the footer shows it, in pixels and ticks."""
        return int(self.read(r"t = ([\d,]+) ticks?")[1].replace(",", ""))

    def share(self):
        """The link that Share puts on the clipboard."""
        self.page.evaluate("navigator.clipboard.writeText('')")
        self.click("Share")
        link = self.until("a link", lambda: self.page.evaluate("navigator.clipboard.readText()"))
        self.click("Close")
        return link


def middle(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def line(start, end, steps=4):
    return [tuple(a + (b - a) * step / steps for a, b in zip(start, end)) for step in range(steps + 1)]
