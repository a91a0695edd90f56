"""Each program in demos/, run as its own heading says."""

import io
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from chromium import chromium, expect
from live_server import assert_same_rows, server_thread
from virtual_microphone import virtual_microphone

import phonoscope
from phonoscope.models import SAMPLE

DEMOS = Path(__file__).parents[1] / "demos"


def test_microphone():
    with virtual_microphone() as microphone:
        process = microphone.start(sys.executable, DEMOS / "microphone.py", "3")
        assert process.stdout.readline().startswith("Listening")
        with microphone.start("paplay", SAMPLE) as player:
            out, _ = process.communicate(timeout=60)
            player.kill()
    assert process.returncode == 0
    assert " s  nasal" in out


def test_stream_file():
    with server_thread() as server:
        command = [sys.executable, DEMOS / "stream_file.py", SAMPLE, "--server", f"ws://{server.address}"]
        result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"no_proxy": "*"})
    assert '"type":"done"' in result.stderr
    assert_same_rows(np.genfromtxt(io.StringIO(result.stdout), delimiter=",")[1:], phonoscope.detect(SAMPLE))


@contextmanager
def demos_site():
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", DEMOS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as site:
        try:
            yield re.search(r"http://[\d.:]+", site.stdout.readline())[0]
        finally:
            site.kill()


def test_browser(tmp_path):
    with chromium(tmp_path) as browser, demos_site() as site:
        page = browser.new_page(permissions=["microphone"])
        with server_thread(allowed_origins=(site,)) as server:
            page.goto(f"{site}/browser.html?server=ws://{server.address}")
            page.click("button")
            page.wait_for_function("document.querySelector('meter').value > 0.8")
            page.wait_for_function("document.querySelector('meter').value < 0.2")
        expect(page.locator("output")).to_have_text("The connection is closed.")
