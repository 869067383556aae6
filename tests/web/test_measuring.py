"""The instruments, the stress test and the pacing comparison. Timings depend on the machine, and are not judged."""

import csv
import json

import pytest

from links import fragment


def test_a_plot_follows_the_run_and_downloads(tab):
    # A mass of 2 at 5 px/tick has an energy of 25.
    ball = "world = [400, 300]\n[[ball]]\nposition = [100, 100]\nvelocity = [3, 4]\nmass = 2"
    tab.open(fragment(ball)).click("Workbench", "Plots", "Start")
    tab.until("a second of running", lambda: tab.tick() > 60)
    tab.click("Pause")
    _, contents = tab.download("Energy as CSV")
    head, *rows = csv.reader(contents.decode("utf-8-sig").splitlines())
    assert len(rows) > 2 and [float(row[1]) for row in rows] == pytest.approx([25] * len(rows))


def test_a_number_is_typed_into_a_field(tab):
    tab.open("?scene=gas&balls=50").click("Workbench", "Stress", "50")
    # While a field has the focus, these are no shortcuts.
    tab.page.keyboard.type("1 23g", delay=50)
    tab.press("Backspace", "Enter")
    tab.wait_for_status("Balls: 123 | Paused")


def test_keys_that_move_by_words_type_nothing(tab):
    tab.open("?scene=gas&balls=50").click("Workbench", "Stress", "50")
    tab.press("2", "3", "Control+ArrowLeft", "1", "Enter")
    tab.wait_for_status("Balls: 123 | Paused")


def test_the_stress_test_ends_with_a_report(tab):
    # Classic rules test every pair and take 5,000 balls at most, so the search is short.
    tab.open("?scene=lab&balls=200").click("Workbench", "Stress", "Solver alone, with no drawing")
    tab.click("Find the most balls")
    tab.until("the answer", lambda: tab.shows("Save the report"), patience=600)
    downloads = []
    tab.page.on("download", lambda download: downloads.append(download))
    tab.click("Save the report")
    tab.until("three files", lambda: len(downloads) == 3)
    files = {it.suggested_filename.rpartition(".")[2]: it.path().read_text(encoding="utf-8") for it in downloads}
    report = json.loads(files["json"])
    assert report["scene"] == "lab" and 1 <= report["max_balls"] <= 5000
    assert len(files["csv"].splitlines()) == 1 + len(report["steps"])
    assert "<svg" in files["html"]


def test_animation_frames_are_compared_with_timers(tab):
    tab.open("?scene=judder&start").click("Workbench", "Pacing", "Measure all")
    tab.until("the result", lambda: tab.shows("Pacing, as measured"), patience=300)
    for call in ("^rAF$", "setTimeout", "setInterval"):
        tab.read(call)
