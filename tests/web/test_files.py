"""Files in by picker and drop, files out as downloads, and work that outlasts the page."""

import csv
import io
import tomllib

import pytest
from PIL import Image

from links import MAGENTA, ONE_BALL, fragment
from tab import Tab

MOVING = ONE_BALL + "velocity = [4, 0]\n"
DRAFTS = """async () => {
    const resultOf = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
    const database = await resultOf(indexedDB.open("ballpit"));
    const drafts = await resultOf(database.transaction("drafts").objectStore("drafts").getAll());
    return drafts.map(draft => [draft.path, draft.written]);
}"""


def pick(tab, name, contents):
    with tab.page.expect_file_chooser() as chooser:
        tab.click("Open…")
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": contents})


def test_the_picker_opens_a_file_and_names_the_fault_in_a_bad_one(tab):
    tab.open().click("Workbench", "Files")
    pick(tab, "mine.toml", ONE_BALL.encode())
    tab.wait_for_color(MAGENTA)
    assert tab.shows("mine")
    for contents, cause in [(b"world = [9, 9]\ngravty = 1", "gravity"), (b"\xff\xfe", "UTF-8")]:
        pick(tab, "bad.toml", contents)
        tab.wait_for_notice(cause)
    tab.wait_for_balls(1)


def test_a_dropped_file_opens(tab, tmp_path):
    path = tmp_path / "dropped.toml"
    path.write_text(ONE_BALL)
    session = tab.open().page.context.new_cdp_session(tab.page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 500, "y": 300, "data": data})
    tab.wait_for_color(MAGENTA)
    assert tab.shows("dropped")


def test_the_scene_and_the_moment_download(tab):
    tab.open(fragment(MOVING)).click("Workbench", "Files")
    tab.press(*"...")
    tab.read("t = 3 ticks|t = 0.05")
    for button, name, x in [("Save scene…", "test.toml", 100), ("Save moment…", "test-3.toml", 112)]:
        given_name, contents = tab.download(button)
        assert (given_name, tomllib.loads(contents.decode())["ball"][0]["position"]) == (name, [x, 100])


def test_a_table_downloads(tab):
    tab.open(fragment(ONE_BALL)).press("b", "Control+a")
    name, contents = tab.download("Balls as CSV")
    rows = list(csv.reader(contents.decode("utf-8-sig").splitlines()))
    assert name.endswith(".csv") and len(rows) == 2 and len(rows[0]) == len(rows[1])


def test_a_picture_and_a_clip_download(tab):
    tab.open(fragment(MOVING)).click("Workbench", "Files")
    # The longer side is 960 px by default, which is 2.4 to each of the world's.
    name, contents = tab.download("Save PNG…")
    picture = Image.open(io.BytesIO(contents)).convert("RGB")
    assert (name, picture.size) == ("test-0.png", (960, 720))
    assert (picture.getpixel((240, 240)), picture.getpixel((240, 480))) == (MAGENTA, (0x20, 0x30, 0x40))

    tab.press(*"." * 12)
    name, contents = tab.download("Save GIF…")
    clip = Image.open(io.BytesIO(contents))
    assert name == "test-0-12.gif" and clip.n_frames > 2
    # The ball's right edge goes from 130 to 178.
    for frame, color in [(0, (0x20, 0x30, 0x40)), (clip.n_frames - 1, MAGENTA)]:
        clip.seek(frame)
        assert clip.convert("RGB").getpixel((360, 240)) == pytest.approx(color, abs=8)


def test_unsaved_work_survives_a_reload(tab):
    tab.open().click_at(600, 450)
    tab.wait_for_balls(4)
    tab.until("the draft", lambda: tab.page.evaluate(DRAFTS))
    tab.page.reload()
    tab.wait_for_balls(3)
    tab.click("Restore")
    tab.wait_for_balls(4)


def test_a_second_tab_cannot_erase_the_newer_work_of_the_first(tab):
    tab.open().click_at(600, 450)
    first = tab.until("the draft", lambda: tab.page.evaluate(DRAFTS))
    other = Tab(tab.page.context.new_page(), tab.site).open()
    tab.click_at(300, 450)
    newer = tab.until("the newer draft", lambda: [it for it in tab.page.evaluate(DRAFTS) if it not in first])
    # This sets aside the draft as it was when the second tab opened.
    other.click("Dismiss")
    tab.until("the copy", lambda: len(tab.page.evaluate(DRAFTS)) == 2)
    other.settle()
    assert newer[0] in tab.page.evaluate(DRAFTS)
