"""What a person does on the page."""

import re
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import soundfile
from chromium import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def download(page, kind):
    with page.expect_download() as started:
        press(page, f"Download {kind}")
    # Moved aside under its own name: Firefox would number a second download of the same name.
    saved = started.value.path()
    return saved.rename(Path(mkdtemp(dir=saved.parent), started.value.suggested_filename))


def download_rows(page):
    return np.genfromtxt(download(page, "CSV"), delimiter=",", skip_header=1)


def download_samples(page):
    return soundfile.read(download(page, "WAV"), dtype="int16")[0]


def drop(page, name, text):
    page.evaluate(
        """([name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        [name, text],
    )


def open_file(page, path):
    """Leaves it analysed, and paused on its first frame."""
    page.set_input_files("#file", path)
    expect(page.locator("#takes option:checked")).to_have_text(path.name)
    expect(page.locator("#csv")).to_be_enabled()
    go_to(page, 1)
    go_to(page, 0)


def go_to(page, frame):
    page.locator("#position").fill(str(frame))
    drawn(page)


def drawn(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def clock_s(page):
    drawn(page)
    return float(page.inner_text("#clock").split()[0])


def speak(page, seconds=1):
    press(page, "Use the microphone")
    expect(page.locator("#status")).to_have_text("Listening")
    expect(page.locator("#clock")).to_have_text(re.compile(rf"^([{seconds}-9]|\d\d+)\."))


def stop_listening(page):
    press(page, "Stop listening")
    expect(page.locator("#status")).to_have_text("Paused")


def played_s(page):
    """How long the last sound was that the page sent to the loudspeaker."""
    return page.evaluate("played.at(-1).duration")
