"""Everything is within reach of a keyboard, a finger and a small screen."""

import io

import pytest
import soundfile
from chromium import expect
from live_server import speech
from page_user import clock_s, go_to, open_file, press
from PIL import Image


@pytest.fixture
def long_file(tmp_path):
    soundfile.write(tmp_path / "long.wav", speech(60), 16000)
    return tmp_path / "long.wav"


def stretch_in_view(page):
    """Its start and length in seconds, from two clicks on the plot."""
    plot = page.locator("#ruler")
    width = plot.bounding_box()["width"]
    times = []
    for share in (0.25, 0.75):
        plot.click(position={"x": width * share, "y": 10})
        times.append(clock_s(page))
    return 1.5 * times[0] - 0.5 * times[1], 2 * (times[1] - times[0])


def test_space_pauses_what_the_keyboard_has_started(visit, server, long_file):
    page = visit(server)
    page.focus("#open")
    page.set_input_files("#file", long_file)
    expect(page.locator("#status")).to_have_text("Playing")
    page.keyboard.press("Space")
    expect(page.locator("#status")).to_have_text("Paused")

    page.locator("#sample").press("Enter")
    page.wait_for_function("() => played.length === 2")
    expect(page.locator("#timeline")).to_be_focused()


def test_the_timeline_is_scrolled_and_zoomed_by_wheel_keys_and_buttons(visit, server, long_file):
    page = visit(server)
    open_file(page, long_file)
    _, span_s = stretch_in_view(page)
    page.mouse.wheel(400, 0)
    page.wait_for_function("() => position.value > 190")
    assert stretch_in_view(page) == pytest.approx((2, span_s), abs=0.05)
    page.keyboard.press("+")
    assert stretch_in_view(page)[1] == pytest.approx(span_s / 2, abs=0.05)
    press(page, "Zoom out")
    press(page, "Zoom out")
    assert stretch_in_view(page)[1] == pytest.approx(span_s * 2, abs=0.05)


def test_a_phone_has_steps_of_10_ms_and_the_instructions(visit, server, long_file):
    page = visit(server, size=(360, 640))
    open_file(page, long_file)
    go_to(page, 4000)
    press(page, "Forward 10 ms")
    assert clock_s(page) == 40.02
    press(page, "Back 10 ms")
    assert clock_s(page) == 40.01
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(page, "Help")
    for term in ("Scroll", "Percentages", "F1, F2, F3", "Liquid"):
        expect(page.locator("#help").get_by_text(term, exact=True)).to_be_visible()


def test_fingers_swipe_and_pinch(visit, server, long_file):
    page = visit(server, size=(360, 900), has_touch=True)
    open_file(page, long_file)
    _, span_s = stretch_in_view(page)
    box, screen = page.locator("#ruler").bounding_box(), page.context.new_cdp_session(page)

    def touch(*moves):
        for kind, shares in zip(["touchStart", "touchMove", "touchEnd"], [*moves, []], strict=True):
            fingers = [{"x": box["x"] + share * box["width"], "y": box["y"] - 50} for share in shares]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    touch([0.9], [0.4])
    assert stretch_in_view(page)[0] == pytest.approx(span_s / 2, abs=0.05)
    touch([0.2, 0.5], [0.2, 0.8])
    assert stretch_in_view(page)[1] == pytest.approx(span_s / 2, abs=0.05)


@pytest.mark.parametrize("size", [(1366, 640), (683, 320), (360, 640)], ids=["laptop", "at 200%", "phone"])
def test_the_vowel_chart_and_its_numbers_are_in_view_together(visit, server, size):
    page = visit(server, size=size)
    page.locator("#moment").evaluate("card => card.scrollIntoView()")
    for part in ("#vowel-chart", "#f1", "#f2", "#sound"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_slider_and_the_bars_show_in_forced_colours(visit, server, long_file):
    page = visit(server, forced_colors="active")
    open_file(page, long_file)
    for part in ("#position", ".level .bar"):
        pictures = []
        for frame in (0, 5000 + speech(60)[800_000:].argmax() // 160):
            go_to(page, frame)
            page.locator("#position").blur()
            picture = page.locator(part).screenshot(animations="disabled")
            pictures.append(Image.open(io.BytesIO(picture)).tobytes())
        assert pictures[0] != pictures[1], part
