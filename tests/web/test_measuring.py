"""The stress test and the pacing comparison. Their figures depend on the machine, and are not judged."""

import json
import zipfile
from io import BytesIO


def test_the_stress_test_ends_with_a_report(tab):
    # Classic rules test every pair and take 5,000 balls at most, so the search is short.
    tab.open("?scene=lab&balls=200").click("Workbench", "Stress", "Solver alone, with no drawing")
    tab.click("Find the most balls")
    tab.until("the answer", lambda: tab.shows("Save the report"), patience=600)
    name, contents = tab.download("Save the report")
    print(name, json, zipfile, BytesIO)


def test_animation_frames_are_compared_with_timers(tab):
    tab.open("?scene=judder&start").click("Workbench", "Pacing", "Measure all")
    tab.until("the result", lambda: tab.shows("Pacing, as measured"), patience=300)
    for call in ("requestAnimationFrame", "setTimeout", "setInterval"):
        tab.read(call)
