"""A phone of 360×640 CSS pixels, three device pixels to each, worked by fingers."""

import pytest

from links import MAGENTA, ONE_BALL, fragment, scene_of
from tab import line, middle

WORLD = (0x20, 0x30, 0x40)


def inside(box, across, down):
    left, top, right, bottom = box
    return left + across * (right - left), top + down * (bottom - top)


@pytest.mark.parametrize("width, height", [(360, 640), (640, 360)])
def test_the_page_fits_and_is_sharp(phone, width, height):
    phone.open(fragment(ONE_BALL)).page.set_viewport_size({"width": width, "height": height})
    size, wanted = "canvas => [canvas.width, canvas.height]", [3 * width, 3 * height]
    phone.until("a canvas of device pixels", lambda: phone.page.eval_on_selector("canvas", size) == wanted)
    assert phone.page.evaluate("document.documentElement.scrollWidth") <= width
    assert phone.page.evaluate("document.documentElement.scrollHeight") <= height
    phone.rect("Start")
    for control in phone.controls():
        left, top, right, bottom = control["rect"]
        if control["role"] == "Button":
            assert 0 <= left and right <= width and 0 <= top and bottom <= height, control


def test_a_finger_adds_a_ball_and_carries_one(phone):
    x, y = middle(phone.open(fragment(ONE_BALL)).wait_for_color(MAGENTA))
    phone.click_at(*inside(phone.find_color(WORLD), 0.8, 0.8))
    phone.wait_for_balls(2)
    phone.slide(line((x, y), (x + 120, y)))
    phone.until("the ball move", lambda: middle(phone.find_color(MAGENTA)) == pytest.approx((x + 120, y), abs=2))


def test_a_finger_stirs(phone):
    ball = phone.open("?start" + fragment(ONE_BALL)).wait_for_color(MAGENTA)
    x, y = middle(ball)
    phone.slide(line((x + 120, y), (x - 20, y), steps=12))
    phone.until("the ball move", lambda: phone.find_color(MAGENTA) != ball)
    phone.wait_for_balls(1)


def test_two_fingers_zoom_the_world_and_not_the_page(phone):
    ball = phone.open(fragment(ONE_BALL)).wait_for_color(MAGENTA)
    x, y = middle(ball)
    phone.slide(line((x, y - 40), (x, y - 80)), line((x, y + 40), (x, y + 80)))
    left, _, right, _ = phone.find_color(MAGENTA)
    assert right - left == pytest.approx(2 * (ball[2] - ball[0]), rel=0.05)
    assert phone.page.evaluate("visualViewport.scale") == 1
    phone.wait_for_balls(1)


def test_a_finger_draws_a_wall_and_shares_it(phone):
    phone.open(fragment(ONE_BALL)).click("Build", "Wall")
    world = phone.wait_for_color(WORLD)
    phone.slide(line(inside(world, 0.25, 0.8), inside(world, 0.75, 0.8)))
    (wall,) = scene_of(phone.share())["obstacle"]
    # The world is 400 by 300 px, and the editor may snap to a grid.
    assert [x for point in wall["points"] for x in point] == pytest.approx([100, 240, 300, 240], abs=5)


def test_a_field_takes_text_from_the_on_screen_keyboard(phone):
    phone.open(fragment("gravity = 0.25\n" + ONE_BALL)).click("Workbench", "0.25")
    # A phone brings up its keyboard for an input element with the focus, and then names no keys.
    phone.until("a field with the focus", lambda: phone.page.evaluate("document.activeElement.tagName") == "INPUT")
    phone.page.keyboard.insert_text("0.5")
    phone.press("Enter")
    assert scene_of(phone.share())["gravity"] == 0.5
    assert phone.page.evaluate("document.activeElement.tagName") != "INPUT"
