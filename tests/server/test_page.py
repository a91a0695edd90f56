"""The page in a real browser, as a person uses it."""

import re

import numpy as np
import pytest
import soundfile
from chromium import chromium, expect
from live_server import assert_same_rows, server_thread, speech

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.feature_guide import load_guide
from phonoscope.models import SAMPLE
from phonoscope.timing import nearest_frame

INKED_SHARE = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((blue, at) => at % 4 === 2 && blue > 60).length / (data.length / 4);
}"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a server's page, and afterwards checks that it raised nothing and asked no other host."""
    contexts, faults = [], []

    def open_page(server, permissions=("microphone",), width=700):
        contexts.append(
            browser.new_context(permissions=list(permissions), viewport={"width": width, "height": 500})
        )
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: server.address in request.url or faults.append(request.url))
        page.goto(f"http://{server.address}/")
        expect(page.locator(".lane")).to_have_count(25)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def download(page):
    with page.expect_download() as started:
        press(page, "Download CSV")
    return started.value.suggested_filename, np.genfromtxt(started.value.path(), delimiter=",", names=True)


def wait_for_seconds(page, seconds):
    expect(page.locator("#clock")).to_have_text(re.compile(rf"^([{seconds}-9]|\d\d)\."))


def test_the_guide_explains_every_feature_of_the_model():
    assert set(load_guide()) == set(load_bundle("live").manifest.features)


def test_the_microphone_is_shown_live_can_be_paused_and_outlasts_a_lost_connection(visit):
    with server_thread() as server:
        page = visit(server)
        with page.expect_websocket() as opened:
            press(page, "Use the microphone")
        expect(page.locator("#status")).to_have_text("Listening")
        wait_for_seconds(page, 2)
        page.keyboard.press("Space")
        expect(page.locator("#status")).to_have_text("Paused, still listening")
        paused_at = page.locator("#clock").inner_text()
        assert page.locator("#spectrogram").evaluate(INKED_SHARE) > 0.05
        assert page.locator("#lane-vowel canvas").evaluate(INKED_SHARE) > 0.05
    expect(page.get_by_role("alert")).to_contain_text("The connection was lost")
    expect(page.locator("#clock")).to_have_text(paused_at)
    _, table = download(page)
    assert np.diff(table["time"]) == pytest.approx(0.01)
    assert 0.1 < (table["vowel"] > 0.5).mean() < 0.9
    assert np.nanmedian(table["f0"]) == pytest.approx(np.nanmedian(phonoscope.detect(SAMPLE)["f0"]), rel=0.25)
    assert f"sample_rate={page.evaluate('new AudioContext().sampleRate')}&" in opened.value.url
    press(page, "Try again")
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")


def test_a_file_gives_the_rows_of_detect_and_can_be_inspected_by_keyboard(visit, server, tmp_path):
    samples = np.repeat(speech(2) / 32768, 3)
    path = tmp_path / "x.wav"
    soundfile.write(path, np.stack([samples, -samples], axis=1), 48000, subtype="FLOAT")
    page = visit(server)
    name = "<b>é.1.wav"
    page.set_input_files("#file", {"name": name, "mimeType": "audio/wav", "buffer": path.read_bytes()})
    expect(page.locator("#status")).to_have_text(f"Paused: {name}")
    frames = phonoscope.detect(path)
    saved_as, table = download(page)
    assert saved_as.endswith("é.1.csv")
    assert table.dtype.names == frames.columns
    assert_same_rows(np.array(table.tolist()), frames)

    vowel = int(np.argmax(frames["vowel"] * np.isfinite(frames["f1"])))
    page.locator("#position").press("Home")
    for key in ["Shift+ArrowRight"] * (vowel // 10) + ["ArrowRight"] * (vowel % 10):
        page.keyboard.press(key)
    expect(page.locator("#clock")).to_have_text(f"{frames['time'][vowel]:.2f} s")
    expect(page.locator("#sound")).to_contain_text("vowel")
    assert float(page.locator("#f1").inner_text().split()[0]) == pytest.approx(frames["f1"][vowel], abs=1)

    page.locator("#lane-nasal button").press("Enter")
    expect(page.locator("#lane-nasal")).to_have_class(re.compile(r"\bon\b"))
    expect(page.get_by_role("tooltip")).to_contain_text("nose")


def test_the_sample_shows_a_forecast_and_then_its_verdict_at_a_phones_width(visit, server):
    page = visit(server, width=360)
    press(page, "Play the sample")
    expect(page.locator("#download")).to_be_enabled()
    frames = phonoscope.detect(SAMPLE)
    vowel = frames["vowel"]
    forecast = max(frames.forecasts, key=lambda each: vowel[nearest_frame(each.time)])
    frame = nearest_frame(forecast.time)
    page.locator("#position").fill(str(frame))
    expect(page.locator("#forecast-text")).to_have_text(f"{forecast.place} {forecast.manner}")
    expect(page.locator("#verdict")).to_contain_text("coming next")
    page.locator("#position").fill(str(frame + 3 + np.argmax(vowel[frame + 3 :] < 0.2)))
    expect(page.locator("#verdict")).to_contain_text(re.compile("[✓✗]"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_verdict_follows_what_was_heard_after_the_vowel(visit, server):
    verdicts = visit(server).evaluate("""async () => {
      const [{ Take }, { outcome }] = await Promise.all([import("./take.js"), import("./sounds.js")]);
      const kinds = { a: "speech vowel", ɳ: "speech retroflex nasal", t: "speech dental stop", _: "" };
      const columns = ["speech", "vowel", "labial", "dental", "retroflex", "stop", "nasal"];
      return ["aaɳtta", "aatta", "aa__t", "aaaa"].map((sounds) => {
        const take = new Take("", 16000);
        const frames = [...sounds].flatMap((sound) => Array(5).fill(kinds[sound]));
        const rows = frames.map((kind, at) => [at / 100, ...columns.map((name) => +kind.includes(name))]);
        take.receive({ type: "ready", columns: ["time", ...columns] });
        take.receive({ type: "frames", rows });
        return outcome(take, { time: 0.03, place: "retroflex" });
      });
    }""")
    assert verdicts == [
        {"start": 10, "heard": {"place": "retroflex", "manner": "nasal"}, "right": True},
        {"start": 10, "heard": {"place": "dental", "manner": "stop"}, "right": False},
        {"start": 10, "heard": None, "right": False},
        None,
    ]


def test_each_obstacle_is_explained(visit):
    with server_thread(token="open+sesame", max_clients=1) as server:
        page = visit(server, permissions=())
        alert = page.get_by_role("alert")
        press(page, "Use the microphone")
        expect(alert).to_contain_text("The microphone is blocked")

        page.evaluate("""() => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File(["not audio"], "<i>notes.txt"));
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""")
        expect(alert).to_contain_text("<i>notes.txt: this browser finds no audio")

        press(page, "Play the sample")
        expect(alert).to_contain_text("needs a token")
        with server.connect("sample_rate=16000&token=open+sesame"):
            page.keyboard.type("open+sesame\n")
            expect(alert).to_contain_text("the server is full")
        press(page, "Try again")
        expect(page.locator("#download")).to_be_enabled()
        expect(alert).to_be_hidden()


def test_a_muted_and_then_unplugged_microphone(visit, server):
    page = visit(server, width=360)
    page.evaluate("""() => {
      const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (wish) => {
        const stream = await real(wish);
        [window.track] = stream.getTracks();
        track.enabled = false;
        return stream;
      };
    }""")
    press(page, "Use the microphone")
    press(page, "Pause")
    expect(page.get_by_role("alert")).to_contain_text("only silence")
    page.evaluate("track.dispatchEvent(new Event('ended'))")
    expect(page.get_by_role("alert")).to_contain_text("disconnected")
    expect(page.locator("#microphone")).to_have_text("Use the microphone")
